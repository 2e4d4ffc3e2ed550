import * as orbit from "./orbit.mjs";

export default { orbit };
