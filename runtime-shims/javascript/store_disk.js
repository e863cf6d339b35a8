// The files of a file:// store, and the order of writes that lets them survive a crash.

import { howlAdmitBytes } from "./limits.js";
import { howlPathBytes, howlProbe } from "./paths.js";
import { howlErrorCode, howlFailure, howlFileSystem } from "./system.js";
import { howlSortedKeys } from "./value.js";

export const howlJournalSuffix = ".journal";

const howlLockSuffix = ".lock";

/** What is about to be renamed. Only the owner of the lock writes it. */
const howlDraftSuffix = ".journal.new";

export class HowlDisk {
  /**
   * @param {string} written The path as the program wrote it, for messages.
   * @param {string} path Resolved.
   */
  constructor(written, path) {
    this.files = howlFileSystem();
    this.written = written;
    this.path = path;
    this.ownsLock = false;
    /**
     * Nothing is folded until the whole store has been read into these.
     * @type {import("./value.js").HowlDict | null}
     */
    this.lines = null;
    /** This process has added to the journal since the last fold. */
    this.hasAppended = false;
  }

  /**
   * @param {string} text
   * @param {number} at
   */
  claim(text, at) {
    if (text !== "") {
      // A rename would replace even a file that may not be written.
      const probe = () => this.withFile("", this.files.constants.O_WRONLY, () => {});
      this.attempt("write", "", at, () => howlUnlessMissing(probe));
      this.attempt("write", howlLockSuffix, at, () =>
        this.withFile(howlLockSuffix, "a", (lock) => this.files.writeFileSync(lock, text)),
      );
    }
    return this.read(howlLockSuffix, at);
  }

  /**
   * @param {string} text
   * @param {number} at
   */
  own(text, at) {
    this.ownsLock = true;
    if (this.read(howlLockSuffix, at).toString() !== text) this.replace(howlLockSuffix, text, at);
  }

  /**
   * @param {number} offset
   * @param {string} text
   * @param {number} at
   */
  append(offset, text, at) {
    const { files } = this;
    const data = Buffer.from(text);
    /** @param {number} journal */
    const append = (journal) => {
      const { size } = files.fstatSync(journal);
      const start = Math.min(offset, size);
      if (start < size) files.ftruncateSync(journal, start);
      if (!this.hasAppended) this.syncFolder();
      try {
        for (let done = 0; done < data.length; ) {
          done += files.writeSync(journal, data, done, data.length - done, start + done);
        }
        files.fsyncSync(journal);
      } catch (thrown) {
        // If this fails too, the next append makes the cut.
        howlProbe(() => files.ftruncateSync(journal, start));
        throw thrown;
      }
    };
    const flags = files.constants.O_WRONLY | files.constants.O_CREAT;
    this.attempt("write", howlJournalSuffix, at, () => this.withFile(howlJournalSuffix, flags, append));
    this.hasAppended = true;
  }

  /**
   * A crash between the two steps is harmless: replaying the journal again changes nothing.
   * @param {number} at
   */
  fold(at) {
    const { lines } = this;
    if (lines === null) return;
    const members = howlSortedKeys(lines).map((key) => String(lines.entries.get(key)).slice(1, -1));
    this.replace("", members.length === 0 ? "{}\n" : `{\n${members.join(",\n")}\n}\n`, at);
    this.hasAppended = false;
    this.attempt("remove", howlJournalSuffix, at, () => this.remove(howlJournalSuffix));
  }

  /** @param {number} at */
  close(at) {
    try {
      if (this.hasAppended || this.files.existsSync(this.beside(howlJournalSuffix))) this.fold(at);
    } finally {
      // A lock that stays behind names a dead process, and is taken over.
      if (this.ownsLock) howlProbe(() => this.remove(howlLockSuffix));
      this.ownsLock = false;
      this.lines = null;
    }
  }

  /**
   * @param {string} suffix
   * @param {number} at
   */
  read(suffix, at) {
    const read = () =>
      this.withFile(suffix, "r", (file) => {
        howlAdmitBytes(this.files.fstatSync(file).size, at);
        return this.files.readFileSync(file);
      });
    const data = this.attempt("read", suffix, at, () => howlUnlessMissing(read)) ?? Buffer.alloc(0);
    howlAdmitBytes(data.length, at);
    return data;
  }

  /**
   * @param {string} suffix
   * @param {string} text
   * @param {number} at
   */
  replace(suffix, text, at) {
    const { files } = this;
    this.attempt("write", suffix, at, () => {
      this.remove(howlDraftSuffix);
      try {
        this.withFile(howlDraftSuffix, "wx", (draft) => {
          files.writeFileSync(draft, text);
          // The umask must not narrow the mode of the file that this replaces. Some file systems
          // have no modes to set.
          howlProbe(() => files.fchmodSync(draft, this.mode()));
          files.fsyncSync(draft);
        });
        files.renameSync(this.beside(howlDraftSuffix), this.beside(suffix));
      } catch (thrown) {
        howlProbe(() => this.remove(howlDraftSuffix));
        throw thrown;
      }
      this.syncFolder();
    });
  }

  /**
   * Opens only a plain file: a link could lead out of the grant, and a pipe could block.
   * @template Result
   * @param {string} suffix
   * @param {string | number} flags
   * @param {(descriptor: number) => Result} use
   */
  withFile(suffix, flags, use) {
    const path = this.beside(suffix);
    const found = howlUnlessMissing(() => this.files.lstatSync(path));
    if (found !== undefined && !found.isFile()) {
      throw Object.assign(new Error(), { code: found.isDirectory() ? "EISDIR" : "EACCES" });
    }
    return howlUsing(this.files.openSync(path, flags, found === undefined ? this.mode() : 0o600), use);
  }

  /** The files beside the store's are as private as it is. */
  mode() {
    return howlProbe(() => this.files.statSync(this.beside("")).mode & 0o666) ?? 0o600;
  }

  /** @param {string} suffix */
  remove(suffix) {
    howlUnlessMissing(() => this.files.unlinkSync(this.beside(suffix)));
  }

  syncFolder() {
    // Windows cannot sync a folder.
    if (process.platform === "win32") return;
    const folder = howlPathBytes(this.path.slice(0, this.path.lastIndexOf("/") + 1));
    howlUsing(this.files.openSync(folder, "r"), this.files.fsyncSync);
  }

  /** @param {string} suffix */
  beside(suffix) {
    return howlPathBytes(this.path + suffix);
  }

  /**
   * @template Result
   * @param {string} verb
   * @param {string} suffix
   * @param {number} at
   * @param {() => Result} action
   */
  attempt(verb, suffix, at, action) {
    try {
      return action();
    } catch (thrown) {
      throw howlFailure(`cannot ${verb} "${this.written}${suffix}"`, howlErrorCode(thrown), at);
    }
  }
}

/**
 * @template Result
 * @param {number} descriptor It is closed afterwards.
 * @param {(descriptor: number) => Result} use
 */
function howlUsing(descriptor, use) {
  try {
    return use(descriptor);
  } finally {
    howlFileSystem().closeSync(descriptor);
  }
}

/**
 * @template Result
 * @param {() => Result} action
 */
function howlUnlessMissing(action) {
  try {
    return action();
  } catch (thrown) {
    if (howlErrorCode(thrown) !== "ENOENT") throw thrown;
    return undefined;
  }
}
