package io.reviewloop.workspace.confinement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.workspace.git.Git;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The files in a worktree from which coding agents load hooks, servers and instructions. They are deleted while a
 * worker runs, and git restores them afterwards. Mounting over them would be unsafe, because a mount follows the pull
 * request's symbolic links.
 */
public record HiddenAgentFiles(Worktree worktree, List<String> hidden) {
    /**
     * {@code .github} and {@code .vscode} themselves match only when they are symbolic links, which could lead to the
     * same files under another name.
     */
    private static final Pattern SETTINGS = Pattern.compile(
            "(?is)(.*/)?(\\.(claude|claude-plugin|codex|gemini|copilot|cursor|windsurf|continue|opencode|qwen|kiro|roo|cline|clinerules|amazonq|goose|crush|factory|agents"
                    + "|amp|augment|junie|kilo|kilocode|openhands|pi|trae|vibe)(/.*)?"
                    + "|\\.github(/(hooks|agents|copilot|extensions|skills|plugin)(/.*)?|/(mcp|lsp)\\.json)?|\\.vscode(/mcp\\.json)?"
                    + "|\\.(mcp|claude)\\.json|\\.?crush\\.json|\\.?opencode\\.jsonc?|\\.aider\\.[^/]*)");

    private static final Pattern INSTRUCTIONS = Pattern.compile(
            "(?s)(.*/)?((AGENTS|CLAUDE|GEMINI|QWEN)(\\.local|\\.override)?\\.md|\\.(cursor|windsurf)rules|\\.github/(copilot-instructions\\.md|instructions(/.*)?))");

    /** An instructions file starts no program, so it stays visible if the task is about that file. */
    static boolean shouldHide(String path, Collection<String> filesOfTask) {
        return SETTINGS.matcher(path).matches()
                || (INSTRUCTIONS.matcher(path).matches() && !filesOfTask.contains(path));
    }

    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    /** {@code overwritten} lists the hidden files that the worker tried to write. They have been restored. */
    public record Outcome<T>(T result, List<String> overwritten) {}

    /** Hides the files while the work runs, and restores them however it ends. */
    public static <T, E extends Exception> Outcome<T> hideDuring(
            Worktree worktree, Collection<String> filesOfTask, Work<T, E> work) throws E, IOException {
        HiddenAgentFiles hiddenFiles = hideIn(worktree, filesOfTask);
        T result;
        List<String> overwritten;
        try {
            result = work.run();
        } finally {
            overwritten = hiddenFiles.restore();
        }
        return new Outcome<>(result, overwritten);
    }

    /** Hides the files. Also gives the worktree its own git repository, because the worker cannot see the mirror. */
    private static HiddenAgentFiles hideIn(Worktree worktree, Collection<String> filesOfTask) throws IOException {
        Git git = worktree.git();
        worktree.detachGit(worktree.head(), worktree.captureTree());
        List<String> hidden = Git.splitAtNul(new String(git.runForBytes("ls-files -z"), UTF_8)).stream()
                .filter(path -> shouldHide(path, filesOfTask))
                .toList();
        var hiddenFiles = new HiddenAgentFiles(worktree, hidden);
        if (!hidden.isEmpty()) {
            // Otherwise the worker's own git would report the hidden files as deleted.
            git.withVariable("GIT_INDEX_FILE", worktree.folder().resolve(".git/index"))
                    .runOnPaths(hidden, "update-index --skip-worktree -z --stdin");
            // So would the service's git, when the verify tool captures the edits.
            git.runOnPaths(hidden, "update-index --skip-worktree -z --stdin");
            for (String path : hidden) {
                hiddenFiles.delete(worktree.folder().resolve(path));
            }
        }
        return hiddenFiles;
    }

    /** Deletes the file, and any parent folders that become empty. */
    private void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
        Path folder = file.getParent();
        if (folder != null
                && !folder.equals(worktree.folder())
                && HostMachine.children(folder).isEmpty()) {
            delete(folder);
        }
    }

    /** Restores the hidden files. Returns the paths that the worker wrote to without having seen the originals. */
    private List<String> restore() {
        List<String> overwritten = hidden.stream()
                .filter(path -> Files.exists(worktree.folder().resolve(path), LinkOption.NOFOLLOW_LINKS))
                .toList();
        if (!hidden.isEmpty()) {
            worktree.git().runOnPaths(hidden, "update-index --no-skip-worktree -z --stdin");
            worktree.git().runOnPaths(hidden, "checkout-index --force --index -z --stdin");
        }
        return overwritten;
    }
}
