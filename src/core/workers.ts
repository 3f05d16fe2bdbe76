// The host's other threads. A module that needs them adds a member here, with its own types, which a browser lacks.

export interface Workers {
  cores(): number;
}
