const server = process.getBuiltinModule("node:http").createServer((request, response) => {
  if (request.method !== "GET" || request.url !== "/status") {
    response.writeHead(404).end();
    return;
  }
  const body = `${JSON.stringify({ healthy: true, service: "bench", version: 3 })}\n`;
  response.writeHead(200, { "Content-Type": "application/json", "Content-Length": Buffer.byteLength(body) });
  response.end(body);
});
server.listen(0, "127.0.0.1", () => console.log("Listening on", server.address().port));
