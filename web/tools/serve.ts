// Serves the site on this computer alone, at `PORT` or the next free port from 8000.

import { context } from 'esbuild';

import { SITE } from './folders';

const port = process.env.PORT === undefined ? {} : { port: Number(process.env.PORT) };
const served = await (await context({})).serve({ servedir: SITE, host: '127.0.0.1', ...port });
console.log(`Sparkloom is at http://localhost:${served.port}/`);
