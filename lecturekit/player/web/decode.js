/**
 * Unpack the bytes that `_wire.py` wrote.
 * @param {BufferSource} packed
 * @returns {Promise<Scene>}
 */
export async function decode(packed) {
  // A Blob would do too, but it makes a slow detour through another process.
  const source = new ReadableStream({
    start(queue) {
      queue.enqueue(packed);
      queue.close();
    },
  });
  const stream = source.pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const headerLength = new DataView(buffer).getUint32(0, true);
  const scene = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength)));
  const numbers = new Float32Array(buffer, 4 + headerLength);
  for (const sheet of [...scene.sheets, ...scene.legend]) {
    for (const { tracks } of sheet.layers) {
      for (const name of Object.keys(tracks)) {
        let end = tracks[name].shift();
        tracks[name] = tracks[name].map((/** @type {number} */ length) =>
          numbers.subarray(end, (end += length)),
        );
      }
    }
  }
  return scene;
}

/**
 * Return the value for a frame from a list that has one in all, or one for each frame.
 * @template T
 * @param {ArrayLike<T>} values
 * @param {number} index
 */
export function pick(values, index) {
  return values[index % values.length];
}
