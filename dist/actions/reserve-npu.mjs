import { main } from '../action.mjs';
await main('reserve-npu');
