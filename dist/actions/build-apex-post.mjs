import { post } from '../action.mjs';
await post('build-apex');
