import { post } from '../action.mjs';
await post('smoke-test');
