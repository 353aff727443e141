// One instance of the module and one device, for all the views of a page. It starts afresh if either is lost.

import { download, reason } from './dom';
import { Files } from './files';
import type { Device } from './generated/window';
import { type Bindings, type Loaded, NO_WEBGPU } from './loading';
import type { Owner } from './protocol';

/** A browser that has reset its GPU takes a few seconds to offer it again. */
const REOPEN_TRIES = 50;
const RETRY_MS = 200;
/** More crashes than this within a minute are not the fault of one script. */
const MOST_CRASHES = 12;
/** A browser's stack holds about ten thousand such calls. */
const SPARE_CALLS = 2500;
/** `setTimeout` takes a longer time for none. */
const LONGEST_MS = 2 ** 30;

export interface Instance {
  bindings: Bindings;
  device: Device;
}

/** Something that lives in the instance. */
export interface Resident {
  readonly files: Files;
  wake(milliseconds: number): void;
  /** Makes its part of a new instance. `blame` says why its script crashed the last. */
  moveIn(instance: Instance, blame: string | undefined): void;
  replaceDevice(device: Device): void;
  /** Nothing more can be drawn. */
  giveUp(message: string): void;
}

function descend(calls: number): number {
  return calls === 0 ? 0 : descend(calls - 1) + 1;
}

function hasStackRoom(): boolean {
  try {
    return descend(SPARE_CALLS) === SPARE_CALLS;
  } catch {
    return false;
  }
}

export class Runtime {
  /** Absent while it starts. */
  private instance: Instance | undefined;
  private readonly residents = new Set<Resident>();
  /** Rises with each crash, so that what the old instance had asked for is dropped. */
  private generation = 0;
  private crashTimes: number[] = [];
  private isReopening = false;
  private running: Resident | undefined;
  /** Unlike a timer, a message comes with no least delay. */
  private readonly channel = new MessageChannel();
  private readonly due: (() => void)[] = [];

  private constructor(readonly loaded: Loaded) {
    this.channel.port1.onmessage = () => this.due.shift()?.();
  }

  static async start(loaded: Loaded): Promise<Runtime> {
    const runtime = new Runtime(loaded);
    await runtime.instantiate();
    return runtime;
  }

  private async instantiate(): Promise<void> {
    const bindings = this.loaded.bindings();
    await bindings.default({ module_or_path: this.loaded.module });
    this.instance = { bindings, device: await this.openDevice(bindings) };
  }

  private async openDevice(bindings: Bindings): Promise<Device> {
    const asGpu = new URLSearchParams(location.search).get('path') === 'gpu';
    try {
      return await bindings.Device.open(this.ownerFor(undefined), asGpu);
    } catch (error) {
      throw new Error(`${NO_WEBGPU} In one of those, turn graphics acceleration on. (Here ${reason(error)}.)`, {
        cause: error,
      });
    }
  }

  add(resident: Resident): void {
    this.residents.add(resident);
    this.call(resident, (instance) => resident.moveIn(instance, undefined));
  }

  remove(resident: Resident): void {
    this.residents.delete(resident);
  }

  /** Runs code of the module's. Whatever that throws has left the instance unfit for use. */
  call<T>(resident: Resident | undefined, job: (instance: Instance) => T): T | undefined {
    if (this.instance === undefined) return undefined;
    const [generation, outer] = [this.generation, this.running];
    this.running = resident;
    try {
      return job(this.instance);
    } catch (error) {
      this.crash(generation, reason(error));
      return undefined;
    } finally {
      this.running = outer;
    }
  }

  private crash(generation: number, message: string): void {
    if (generation !== this.generation) return;
    console.error(`Sparkloom crashed, and starts again: ${message}`);
    const culprit = this.running;
    this.generation++;
    this.instance = undefined;
    this.crashTimes = [...this.crashTimes.filter((time) => time > Date.now() - 60_000), Date.now()];
    const restart = async (): Promise<void> => {
      if (this.crashTimes.length > MOST_CRASHES) throw new Error(`Sparkloom keeps crashing: ${message}`);
      await this.instantiate();
      for (const resident of this.residents) {
        this.call(resident, (instance) => resident.moveIn(instance, resident === culprit ? message : undefined));
      }
    };
    restart().catch((error) => this.giveUp(error));
  }

  private giveUp(error: unknown): void {
    this.instance = undefined;
    for (const resident of this.residents) resident.giveUp(reason(error));
  }

  /** Whether views can draw. If the device is lost, it starts to open another. */
  hasDevice(): boolean {
    const instance = this.instance;
    if (instance === undefined || this.isReopening) return false;
    if (this.call(undefined, ({ device }) => device.isLost()) === false) return true;
    this.isReopening = true;
    this.reopen(instance)
      .catch((error) => this.giveUp(error))
      .finally(() => {
        this.isReopening = false;
        for (const resident of this.residents) resident.wake(0);
      });
    return false;
  }

  private async reopen(instance: Instance): Promise<void> {
    for (let tries = 1; this.instance === instance; tries++) {
      try {
        instance.device = await this.openDevice(instance.bindings);
        break;
      } catch (error) {
        if (tries === REOPEN_TRIES) throw error;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    if (this.instance !== instance) return;
    for (const resident of this.residents) this.call(resident, ({ device }) => resident.replaceDevice(device));
  }

  /** With no resident, the owner of the device's own tasks. */
  ownerFor(resident: Resident | undefined): Owner {
    const generation = this.generation;
    const files = resident?.files ?? new Files();
    const queued = new Set<number>();
    const timers = new Map<number, ReturnType<typeof setTimeout>>();
    const run = (task: number): void => {
      queued.delete(task);
      clearTimeout(timers.get(task));
      timers.delete(task);
      if (generation === this.generation) this.call(resident, ({ bindings }) => bindings.runTask(task));
    };
    return {
      schedule: (task, milliseconds) => {
        if (milliseconds > 0) {
          timers.set(task, setTimeout(run, Math.ceil(milliseconds), task));
        } else if (!queued.has(task)) {
          queued.add(task);
          this.due.push(() => run(task));
          this.channel.port2.postMessage(null);
        }
      },
      wake: (milliseconds) => {
        if (milliseconds < LONGEST_MS) resident?.wake(milliseconds);
      },
      crashed: (message) => this.crash(generation, message),
      hasStackRoom,
      read: (path) => files.read(path),
      version: (path) => files.version(path),
      write: (path, bytes) => files.write(path, bytes.slice()),
      paths: () => files.paths(),
      download,
    };
  }
}
