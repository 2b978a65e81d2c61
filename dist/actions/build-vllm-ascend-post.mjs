import { post } from '../action.mjs';
await post('build-vllm-ascend');
