// scripts/web serve [PORT]

import { serve } from "./server.js";

const { url } = await serve(Number(process.argv[2] ?? 8080));
console.log(`The playground is at ${url} and the suite at ${url}suite.html`);
