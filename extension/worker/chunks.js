/** Joins the pieces into which the host cuts a message of over 1 MiB. */
export class ChunkJoiner {
  /** @type {string[]} */
  #pieces = [];

  /**
   * @param {import("./protocol.js").HostMessage | import("./protocol.js").Chunk} message
   * @returns {import("./protocol.js").HostMessage | undefined} a whole message, once there is one
   */
  add(message) {
    if (message.type !== "chunk") return message;
    this.#pieces.push(message.text);
    return message.last ? JSON.parse(this.#pieces.splice(0).join("")) : undefined;
  }
}
