package io.reviewloop.discovery;

import io.reviewloop.model.ShellCommand.Interpreter;
import java.util.Map;

/** Shell text that a workflow, a guide or a manifest offers. Only a workflow's steps have a name. */
record Step(String name, String script, String folder, Map<String, String> env, Interpreter interpreter) {
    Step(String script, String folder) {
        this("", script, folder, Map.of(), Interpreter.SH);
    }
}
