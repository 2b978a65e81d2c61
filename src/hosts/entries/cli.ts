#!/usr/bin/env node
import { runCommandLine } from '../command-line.ts';
import { exitWhenFlushed } from '../plain-text.ts';

await exitWhenFlushed(await runCommandLine(process.argv.slice(2)));
