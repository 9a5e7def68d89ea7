package dev.weir.assistedliving.export;

import dev.weir.WeirException;

/** An export cannot be used. The message names the file, the place and the cause. */
public final class ExportException extends WeirException {
    ExportException(String source, String problem) {
        super(source + ": " + problem);
    }

    public ExportException(String source, long line, String problem) {
        super(source + ", line " + line + ": " + problem);
    }
}
