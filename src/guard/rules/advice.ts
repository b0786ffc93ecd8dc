// What a refusal tells the model to do, where "look for no other way" would be wrong.
export const LEAVE_TO_USER = "Only the user can mend that, so stop and tell them";
export const WRITE_PLAINLY = "Write it out plainly, so that the guard can check it";
export const FOLLOW_RULE = "Do as that rule says. If it names no other way, tell the user";
