import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';

interface Contender {
  readonly socket: Socket;
  readonly answers: AsyncIterator<string>;
  readonly exit: Promise<unknown>;
  readonly costs: number[];
}

/**
 * Has programs take turns at their rounds, so that a change in the host's speed hits all alike. Each connects to the
 * socket, runs a round for every byte that it gets, and answers with the round's cost on a line. It ends with the socket.
 */
export async function costsInTurns(
  socketPath: string,
  rounds: number,
  programs: readonly (() => Promise<unknown>)[],
): Promise<number[][]> {
  const server = createServer().listen(socketPath);
  const contenders: Contender[] = [];
  const endedEarly = (exit: Promise<unknown>) =>
    exit.then(() => Promise.reject(new Error(`A program ended before its ${rounds} rounds.`)));
  try {
    for (const start of programs) {
      const exit = start();
      const [socket] = await Promise.race([once(server, 'connection'), endedEarly(exit)]);
      contenders.push({ socket, answers: createInterface(socket)[Symbol.asyncIterator](), exit, costs: [] });
    }
    for (let round = 0; round < rounds; round++) {
      for (const { socket, answers, exit, costs } of contenders) {
        socket.write('.');
        const answer = await answers.next();
        costs.push(answer.done ? await endedEarly(exit) : Number(answer.value));
      }
    }
  } finally {
    for (const { socket } of contenders) socket.destroy();
    server.close();
  }
  await Promise.all(contenders.map(({ exit }) => exit));
  return contenders.map(({ costs }) => costs);
}
