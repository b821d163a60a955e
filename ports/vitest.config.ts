// `npm run test:ports` runs the tests that build other people's programs, which takes too long for `npm test`.
import base from "../vitest.config.ts";

export default { ...base, test: { ...base.test, include: ["ports/*.test.ts"], testTimeout: 1_800_000 } };
