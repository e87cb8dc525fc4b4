package dev.stagewise.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;

/** The process's output. It remembers why a write failed, which a {@code PrintWriter} does not. */
final class StandardOutput extends ProxyOutputStream {
  private @Nullable String failure;

  StandardOutput() {
    super(new FileOutputStream(FileDescriptor.out));
  }

  /** Null if all was written, or if the reader of a pipe wanted no more. */
  @Nullable String failure() {
    return "Broken pipe".equals(failure) ? null : failure;
  }

  @Override
  protected void handleIOException(IOException e) throws IOException {
    failure = String.valueOf(e.getMessage());
    throw e;
  }
}
