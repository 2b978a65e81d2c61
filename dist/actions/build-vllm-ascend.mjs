import { main } from '../action.mjs';
await main('build-vllm-ascend');
