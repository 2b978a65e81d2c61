import { post } from '../action.mjs';
await post('diagnose');
