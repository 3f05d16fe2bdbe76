// The JupyterLite extension that registers the kernel. It has the form of a container of webpack's module federation.
import {
  keepBytesOfOtherEncodings,
  keepBytesOfUploads,
  refusePercentSigns,
  saveBeforeDownload,
  saveInTurn,
} from "./saving.js";
import type {
  Application,
  DocumentContext,
  KernelClient,
  KernelOptions,
  KernelSpecs,
  SharedModules,
} from "./jupyter.js";
import { DriveWatcher } from "./drive.js";
import { WorkerKernel } from "./kernel.js";

/** `biotope site` puts these in. */
declare const WORKER: string;
declare const KERNELSPEC: object;
declare const document: { currentScript: { src: string } };

/** The page's modules, by name and version. */
type ShareScope = Record<string, Record<string, { get(): Promise<() => unknown> }>>;

const workerUrl = new URL(WORKER, document.currentScript.src).href;
let scope: ShareScope;

async function shared<Name extends keyof SharedModules>(name: Name): Promise<SharedModules[Name]> {
  return (await Object.values(scope[name])[0].get())() as SharedModules[Name];
}

async function plugin(): Promise<object> {
  const { IKernelSpecs, IKernelClient } = await shared("@jupyterlite/services");
  const { Signal } = await shared("@lumino/signaling");
  return {
    id: "biotope:kernel",
    autoStart: true,
    requires: [IKernelSpecs, IKernelClient],
    activate(
      { serviceManager: { contents }, docRegistry, commands }: Application,
      specs: KernelSpecs,
      client: KernelClient,
    ) {
      refusePercentSigns(contents);
      keepBytesOfUploads(contents);
      keepBytesOfOtherEncodings(contents.defaultDrive);
      const open = new Set<DocumentContext>();
      saveBeforeDownload(commands, open);
      docRegistry.addWidgetExtension("Notebook", {
        createNew(_, context) {
          saveInTurn(context);
          open.add(context);
          context.disposed.connect(() => open.delete(context));
        },
      });
      const watcher = new DriveWatcher(contents);
      specs.register({
        spec: { ...KERNELSPEC, argv: [], resources: {} },
        create: async (options: KernelOptions) => new WorkerKernel(options, workerUrl, watcher, Signal),
      });
      // JupyterLite's own only drops the cells that wait, and tells no kernel.
      client.interrupt = async (id) => ((await client.getModel(id)) as WorkerKernel).interrupt();
    },
  };
}

const page = globalThis as { _JUPYTERLAB?: Record<string, object> };
(page._JUPYTERLAB ??= {}).biotope = {
  init: (given: ShareScope) => void (scope = given),
  async get() {
    const exports = { __esModule: true, default: await plugin() };
    return () => exports;
  },
};
