/**
 * Unpack the bytes that `wire.py` wrote for one scene.
 * @param {BufferSource} packed
 */
export async function decode(packed) {
  const { header, numbers } = await unseal(packed);
  return sceneOf(header, numbers);
}

/** @param {string} text base64 */
export function bytesOf(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

/** @param {BufferSource} packed */
export async function unseal(packed) {
  const { buffer } = await inflate(packed);
  const headerLength = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength)));
  return { header, numbers: new Float32Array(buffer, 4 + headerLength) };
}

/**
 * Turn a header into its scene, by putting the numbers in its tracks.
 * @param {any} scene
 * @param {Float32Array} numbers
 * @returns {Scene}
 */
export function sceneOf(scene, numbers) {
  for (const sheet of [...scene.sheets, ...scene.legend]) {
    for (const { tracks, table } of sheet.layers) {
      for (const name of Object.keys(tracks)) tracks[name] = framesOf(tracks[name], numbers);
      for (const column of table?.columns ?? []) {
        column.values &&= framesOf(column.values, numbers);
      }
    }
  }
  return scene;
}

/**
 * @param {number[]} track where its numbers begin, and how many belong to each frame
 * @param {Float32Array} numbers
 */
function framesOf([start, ...lengths], numbers) {
  let end = start;
  return lengths.map((length) => {
    end += length;
    return numbers.subarray(end - length, end);
  });
}

/**
 * A Blob or a Response would be shorter, but each waits its turn behind the page's other work.
 * @param {BufferSource} packed
 */
async function inflate(packed) {
  const { writable, readable } = new DecompressionStream("deflate");
  const [writer, reader] = [writable.getWriter(), readable.getReader()];
  // The reader gets the same error.
  Promise.all([writer.write(packed), writer.close()]).catch(() => {});
  const chunks = [];
  for (let next; !(next = await reader.read()).done; ) chunks.push(next.value);
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let end = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, end);
    end += chunk.length;
  }
  return bytes;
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
