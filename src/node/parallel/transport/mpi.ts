// The transport between MPI ranks, through Open MPI.
import { messageOf } from "../../../core/util/errors.js";
import { type Transport, SPIN } from "./transport.js";

const LIBRARY = process.platform === "darwin" ? "libmpi.40.dylib" : "libmpi.so.40";
const INSTALL =
  "Install Open MPI (on Debian or Ubuntu: apt install openmpi-bin libopenmpi3) and koffi (npm install koffi), " +
  "or leave out the launcher and give --workers, which needs neither.";

/** Open MPI's own constants. */
const [ANY_SOURCE, TAG, MAX_BYTES] = [-1, 0, 2 ** 31 - 1];
/** In milliseconds. MPI cannot wake a rank that sleeps, and one that never sleeps starves those that share its core. */
const [SHORTEST_SLEEP, LONGEST_SLEEP] = [0.02, 1];

/** Whether mpirun or srun has started this process as one of several. */
export function isRank(): boolean {
  const { OMPI_COMM_WORLD_SIZE, PMI_SIZE, PMIX_RANK, SLURM_STEP_NUM_TASKS } = process.env;
  return Number(OMPI_COMM_WORLD_SIZE ?? PMI_SIZE ?? (PMIX_RANK && SLURM_STEP_NUM_TASKS)) > 1;
}

/** Tasks that srun has started with no MPI would each do all the work, and write over each other's files. */
export function checkAlone(): void {
  const { OMPI_COMM_WORLD_SIZE, SLURM_STEP_NUM_TASKS, SLURM_NTASKS, SLURM_PROCID, SLURM_PTY_PORT } = process.env;
  // A batch script is task 0 and no step, whatever the size of its job. Of `srun --pty`, only task 0 has a shell.
  const tasks = Number(SLURM_STEP_NUM_TASKS ?? (Number(SLURM_PROCID) > 0 ? SLURM_NTASKS : 1));
  if (tasks > 1 && OMPI_COMM_WORLD_SIZE === undefined && SLURM_PTY_PORT === undefined)
    throw new Error(
      `Slurm has started ${tasks} tasks with no MPI, so each would do the whole run alone. To share it, use mpirun or srun --mpi=pmix. ` +
        "For separate runs, use a job array or srun -n1, or set SLURM_STEP_NUM_TASKS=1 within each task.",
    );
}

/** The other ranks end when the leader's process does. */
export async function joinRanks(): Promise<Transport> {
  let library;
  try {
    library = (await import("koffi")).default.load(LIBRARY, { global: true });
  } catch (cause) {
    throw new Error(`MPI cannot be used: ${messageOf(cause).replace(/\.$/, "")}. ${INSTALL}`, { cause });
  }
  const bind = (name: string, ...types: string[]): ((...values: unknown[]) => void) =>
    library.func(`MPI_${name}`, "int", types);
  const [world, byte] = ["ompi_mpi_comm_world", "ompi_mpi_byte"].map((name) => library.symbol(name));
  const [P, I] = ["void *", "int"];
  const isend = bind("Isend", P, I, P, I, I, P, P);
  const test = bind("Test", P, P, P);
  const iprobe = bind("Iprobe", I, I, P, P, P);
  const getCount = bind("Get_count", P, P, P);
  const recv = bind("Recv", P, I, P, I, I, P, P);
  // Small typed arrays lie in V8's heap, and move.
  const fixed = (length: number): Int32Array => new Int32Array(new ArrayBuffer(4 * length));
  const [answer, status, sleeper] = [fixed(1), fixed(8), new Int32Array(new SharedArrayBuffer(4))];
  const ask = (call: (...values: unknown[]) => void, ...values: unknown[]): number => (call(...values), answer[0]);

  bind("Init", P, P)(null, null);
  const [rank, size] = ["Comm_rank", "Comm_size"].map((name) => ask(bind(name, P, P), world, answer));
  if (size === 1) throw new Error(`The launcher is not one that Open MPI knows, so each rank is alone. ${INSTALL}`);

  /** MPI reads the bytes until their request is done. */
  let sending: [request: Int32Array, bytes: Uint8Array][] = [];
  const arrived: [number, Uint8Array][] = [];
  const progress = (): void => {
    if (sending.length > 0) sending = sending.filter(([request]) => !ask(test, request, answer, null));
    while (ask(iprobe, ANY_SOURCE, TAG, world, answer, status)) {
      const [from, bytes] = [status[0], Buffer.allocUnsafeSlow(ask(getCount, status, byte, answer))];
      recv(bytes, bytes.length, byte, from, TAG, world, null);
      if (bytes.length === 0) process.exit(0);
      arrived.push([from, bytes]);
    }
  };
  const until = (isDone: () => boolean, timeout: number): void => {
    const began = performance.now();
    for (let waited = 0; progress(), !isDone() && waited < timeout; waited = performance.now() - began)
      if (waited > SPIN) Atomics.wait(sleeper, 0, 0, Math.min(LONGEST_SLEEP, SHORTEST_SLEEP + waited / 50));
  };
  const transport: Transport = {
    rank,
    size,
    send(to, bytes) {
      if (bytes.length > MAX_BYTES) throw new Error(`A message of ${bytes.length} bytes is over MPI's limit of 2 GB.`);
      const request = fixed(2);
      isend(bytes, bytes.length, byte, to, TAG, world, request);
      sending.push([request, bytes]);
    },
    receive: (timeout) => (arrived.length === 0 && until(() => arrived.length > 0, timeout), arrived.shift()),
    flush: () => until(() => sending.length === 0, Infinity),
    close() {},
  };
  process.once("exit", (code) => {
    // The others may be busy for long, and only an abort ends them at once.
    if (code !== 0) return bind("Abort", P, I)(world, code);
    for (let to = 1; rank === 0 && to < size; to++) transport.send(to, Buffer.allocUnsafeSlow(0));
    transport.flush();
    bind("Finalize")();
  });
  return transport;
}
