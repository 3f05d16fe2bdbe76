// The little of JupyterLite that the extension uses. It takes those modules from the page, and bundles none.

export interface ContentsModel {
  path: string;
  name: string;
  type: "directory" | "file" | "notebook";
  last_modified: string;
  size: number;
  format: "text" | "base64" | "json";
  content: unknown;
  writable?: boolean;
  /** Of an upload in pieces: 1, 2 and so on, and -1 for the last. */
  chunk?: number;
}

export interface Contents {
  get(path: string, options: { content: boolean; format?: string }): Promise<ContentsModel>;
  save(path: string, model: Partial<ContentsModel>): Promise<ContentsModel>;
  newUntitled(options: { path: string; type: string }): Promise<ContentsModel>;
  rename(from: string, to: string): Promise<ContentsModel>;
  delete(path: string): Promise<void>;
  getDownloadUrl(path: string): Promise<string>;
  /** What does the work, and calls its own `get` for that. */
  readonly defaultDrive: Contents;
  readonly fileChanged: {
    connect(listener: (sender: unknown, change: { newValue: Partial<ContentsModel> | null }) => void): void;
  };
}

export interface DocumentContext {
  readonly model: { dirty: boolean };
  readonly disposed: { connect(listener: () => void): void };
  save(): Promise<void>;
}

export interface Commands {
  execute(id: string, args?: object): Promise<unknown>;
}

export interface Application {
  commands: Commands;
  serviceManager: { contents: Contents };
  docRegistry: {
    addWidgetExtension(
      factory: string,
      extension: { createNew(widget: unknown, context: DocumentContext): void },
    ): void;
  };
}

export interface Message {
  channel: string;
  header: { msg_id: string; msg_type: string; session: string; date: string };
  parent_header: object;
  metadata: object;
  content: object;
}

export interface KernelOptions {
  id: string;
  name: string;
  /** The notebook's folder. */
  location: string;
  sendMessage(message: Message): void;
}

export interface Signal {
  emit(value: undefined): void;
}

export interface KernelSpecs {
  register(kernel: { spec: object; create(options: KernelOptions): Promise<object> }): void;
}

export interface KernelClient {
  interrupt(id: string): Promise<void>;
  getModel(id: string): Promise<unknown>;
}

export interface SharedModules {
  "@jupyterlite/services": { IKernelSpecs: object; IKernelClient: object };
  "@lumino/signaling": { Signal: new (sender: object) => Signal };
}
