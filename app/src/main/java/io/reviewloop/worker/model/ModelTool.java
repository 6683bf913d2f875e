package io.reviewloop.worker.model;

import io.reviewloop.worker.VerifyTool;
import java.util.List;
import java.util.Locale;

/**
 * The tools that the model can call. The guard recognises a tool and its files by these names, and existing guard
 * policies list {@code view}, {@code grep} and {@code glob} as the tools that only read.
 */
@SuppressWarnings("ImmutableEnumChecker")
enum ModelTool {
    GLOB(
            "Lists files, with their paths from the top of the working folder.",
            Parameter.optional("path", "The folder to list, with everything below it. The default is the top."),
            Parameter.optional(
                    "pattern", "A glob such as *.md or src/**/*.{js,ts}. One without a slash matches at any depth.")),
    GREP(
            "Searches text files, and returns each matching line as path:line:text.",
            Parameter.required("pattern", "A Java regular expression. Start it with (?i) to ignore case."),
            Parameter.optional("path", "The file or folder to search. The default is the top."),
            Parameter.optional("glob", "Searches only the files that match this glob, such as *.py.")),
    VIEW(
            "Reads a text file. Each line starts with its number and a tab, which are not part of the file.",
            Parameter.required("path", "The file."),
            Parameter.number("start_line", "The first line to read. The default is 1."),
            Parameter.number("end_line", "The last line to read. The default is as many as fit.")),
    EDIT(
            "Replaces one passage of a file. The file's line endings are kept.",
            Parameter.required("path", "The file."),
            Parameter.required("old_str", "The passage, exactly as it is in the file. It must occur once."),
            Parameter.required("new_str", "Its replacement.")),
    CREATE(
            "Creates a file that does not exist yet, and the folders that it needs.",
            Parameter.required("path", "The new file."),
            Parameter.required("file_text", "Its content.")),
    MOVE_FILE(
            "Moves or renames one file, and creates the folders that it needs.",
            Parameter.required("source", "The file."),
            Parameter.required("destination", "Its new path, which must be free.")),
    DELETE_FILE("Deletes one file.", Parameter.required("path", "The file.")),
    VERIFY(VerifyTool.DESCRIPTION);

    static final List<ModelTool> READ_ONLY = List.of(GLOB, GREP, VIEW);
    static final List<ModelTool> FILE_TOOLS = List.of(GLOB, GREP, VIEW, EDIT, CREATE, MOVE_FILE, DELETE_FILE);

    record Parameter(String name, String description, boolean isRequired, boolean isNumber) {
        static Parameter required(String name, String description) {
            return new Parameter(name, description, true, false);
        }

        static Parameter optional(String name, String description) {
            return new Parameter(name, description, false, false);
        }

        static Parameter number(String name, String description) {
            return new Parameter(name, description, false, true);
        }
    }

    final String description;
    final List<Parameter> parameters;

    ModelTool(String description, Parameter... parameters) {
        this.description = description;
        this.parameters = List.of(parameters);
    }

    String toolName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
