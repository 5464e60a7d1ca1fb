/** A refusal that reaches the agent under one of the tools' error codes. */
export class Failure extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {{final?: boolean, noOption?: boolean}} options final says that waiting would not help, and noOption that a
   *   list lacks the value
   */
  constructor(code, message, { final = false, noOption = false } = {}) {
    super(message);
    this.code = code;
    this.final = final;
    this.noOption = noOption;
  }
}
