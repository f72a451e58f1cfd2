// Spends 0.6 s of CPU time under `crunch` and 0.3 s under `lookUp`, or goes on for ever.
function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function root(x) {
  return Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(x))));
}

function crunch(count) {
  let sum = 0;
  for (let i = 1; i < count; i++) {
    sum += root(i + sum);
  }
  return sum;
}

// Mostly in V8's built-in functions, many of which make no frame.
function lookUp(count) {
  const table = new Map();
  for (let i = 0; i < count; i++) {
    const key = `key${i % 100}`;
    table.set(key, (table.get(key) ?? 0) + key.indexOf("9"));
  }
  return table.size;
}

function repeat(work, seconds) {
  const end = cpuSeconds() + seconds;
  while (cpuSeconds() < end) work(300000);
}

function main() {
  console.log(process.pid);
  do {
    repeat(crunch, 0.6);
    repeat(lookUp, 0.3);
  } while (process.argv[2] === "forever");
}

main();
