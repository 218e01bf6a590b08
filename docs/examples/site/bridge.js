// Has Assay judge a site's submissions. Usage: node bridge.js HOST:PORT DATABASE PROTO_FOLDER
const { promisify } = require("node:util");
const grpc = require("@grpc/grpc-js");
const { loadSync } = require("@grpc/proto-loader");
const { Database } = require("node-sqlite3-wasm");

const [address, file, protos] = process.argv.slice(2);
const loaded = loadSync("assay/v1/judge_service.proto", { includeDirs: [protos], enums: String });
const { JudgeService, GraderService } = grpc.loadPackageDefinition(loaded).assay.v1;
const judge = new JudgeService(address, grpc.credentials.createInsecure());
const grader = new GraderService(address, grpc.credentials.createInsecure());
const db = new Database(file);

function submit({ id, problem, student, language, source }) {
  const { time_ms, memory_mib } = db.get("SELECT * FROM problems WHERE id = ?", problem);
  const cpuTime = { seconds: Math.floor(time_ms / 1000), nanos: (time_ms % 1000) * 1e6 };
  const tests = db.all("SELECT * FROM tests WHERE problem = ? ORDER BY number", problem).map(
    (t) => ({ input: Buffer.from(t.input), answer: Buffer.from(t.answer), sample: t.is_sample > 0 }),
  );
  return promisify(judge.createSubmission.bind(judge))({
    definition: { limits: { cpuTime, memoryBytes: memory_mib * 2 ** 20 }, tests },
    program: { language, source: Buffer.from(source) },
    contestant: student,
    labels: { site: "example", problem: String(problem) },
    requestId: `row-${id}`, // A repeat makes no second record.
  }).catch((error) => {
    if (error.code !== grpc.status.INVALID_ARGUMENT) throw error;
    db.run("UPDATE submissions SET result = ? WHERE id = ?", [error.details, id]);
  });
}

async function follow() {
  const { cursor } = db.get("SELECT cursor FROM assay");
  const changes = grader.watchChanges({ cursor, filter: { labels: { site: "example" } } });
  for await (const change of changes) {
    if (change.kind === "KIND_FINISHED" || change.kind === "KIND_REJUDGED") {
      const { requestId, contestant, verdict = "NOT_JUDGED" } = change.submission;
      db.run("UPDATE submissions SET result = ? WHERE id = ?", [verdict, requestId.slice(4)]);
      console.log(contestant, verdict);
    }
    db.run("UPDATE assay SET cursor = ?", change.cursor);
  }
}

(async () => {
  for (;;) {
    try {
      for (const row of db.all("SELECT * FROM submissions WHERE result IS NULL")) await submit(row);
      await follow();
    } catch (error) {
      if (error.code !== grpc.status.UNAVAILABLE) throw error;
      await promisify(setTimeout)(1000);
    }
  }
})();
