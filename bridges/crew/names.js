/** The tools that end a job. */

export const RESULT = "jack_subagent_result";
export const FAIL = "jack_subagent_fail";
