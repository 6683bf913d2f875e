package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.build.ShellCommand.Interpreter;
import java.util.Map;

/** Shell text from a workflow, a contributor guide or a manifest. Only a workflow's steps have a name. */
record ScriptStep(String name, String script, String folder, Map<String, String> env, Interpreter interpreter) {
    ScriptStep(String script, String folder) {
        this("", script, folder, Map.of(), Interpreter.SH);
    }

    ScriptStep in(String other) {
        return new ScriptStep(name, script, other, env, interpreter);
    }
}
