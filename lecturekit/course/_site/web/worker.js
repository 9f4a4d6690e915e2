// Runs the checker in Pyodide. It says "ready" once, and then answers each request.

/** @param {string} name */
async function bytesOf(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: error ${response.status}`);
  return response.arrayBuffer();
}

/** @returns {Promise<(request: string) => string>} */
async function startChecker() {
  const indexURL = new URL(".", import.meta.url).href;
  const [python, ...archives] = await Promise.all([
    // Without `packageBaseUrl`, Pyodide would look for further packages on another host.
    Promise.all([import(`${indexURL}pyodide.js`), import(`${indexURL}pyodide.asm.js`)]).then(
      ([{ loadPyodide }, { default: createPyodideModule }]) =>
        loadPyodide({ indexURL, packageBaseUrl: indexURL, createPyodideModule }),
    ),
    bytesOf("numpy.zip"),
    bytesOf("lecturekit.zip"),
  ]);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir });
  python.pyimport("lecturekit.exercises.browser.absent").stand_in_for_absent_libraries();
  return python.pyimport("lecturekit.exercises.browser.page").reply_to;
}

try {
  const replyTo = await startChecker();
  onmessage = (event) => postMessage(replyTo(event.data));
  postMessage("ready");
} catch (error) {
  reportError(error);
}
