import { post } from '../action.mjs';
await post('reserve-npu');
