/** A refusal that reaches the agent under one of the tools' error codes. */
export class Failure extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {{final?: boolean}} options final says that waiting would not help
   */
  constructor(code, message, { final = false } = {}) {
    super(message);
    this.code = code;
    this.final = final;
  }
}
