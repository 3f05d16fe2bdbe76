// The readers over the disk, for what the public functions do not show.
import { FileReader } from "../../dist/formats/reader.js";
import { disk } from "../../dist/node/files/disk.js";

export const reader = await FileReader.over(disk);
