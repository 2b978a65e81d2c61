import { post } from '../action.mjs';
await post('setup-torch-npu');
