import { main } from '../action.mjs';
await main('smoke-test');
