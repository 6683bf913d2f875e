package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.CommitId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The files of a worktree from which coding agents load hooks, servers and instructions. They are deleted for the length
 * of a worker's task, and git puts them back. A mount over them would not do, since it follows a pull request's links.
 */
final class AgentConfiguration {
    /** {@code .github} and {@code .vscode} match only as links, which could lead to the same files under another name. */
    private static final Pattern SETTINGS = Pattern.compile(
            "(?is)(.*/)?(\\.(claude|claude-plugin|codex|gemini|copilot|cursor|windsurf|continue|opencode|qwen|kiro|roo|cline|clinerules|amazonq|goose|crush|factory|agents"
                    + "|amp|augment|junie|kilo|kilocode|openhands|pi|trae|vibe)(/.*)?"
                    + "|\\.github(/(hooks|agents|copilot|extensions|skills|plugin)(/.*)?|/(mcp|lsp)\\.json)?|\\.vscode(/mcp\\.json)?"
                    + "|\\.(mcp|claude)\\.json|\\.?crush\\.json|\\.?opencode\\.jsonc?|\\.aider\\.[^/]*)");

    private static final Pattern INSTRUCTIONS = Pattern.compile(
            "(?s)(.*/)?((AGENTS|CLAUDE|GEMINI|QWEN)(\\.local|\\.override)?\\.md|\\.(cursor|windsurf)rules|\\.github/(copilot-instructions\\.md|instructions(/.*)?))");

    private final Worktree worktree;
    private final List<String> hidden;

    private AgentConfiguration(Worktree worktree, List<String> hidden) {
        this.worktree = worktree;
        this.hidden = hidden;
    }

    /** Instructions start no program, so a file of them stays if the task is about that file. */
    static boolean includes(String path, Collection<String> filesOfTask) {
        return SETTINGS.matcher(path).matches()
                || (INSTRUCTIONS.matcher(path).matches() && !filesOfTask.contains(path));
    }

    /** Also gives the worktree a repository of its own, because the worker does not see the mirror. */
    static AgentConfiguration hideIn(Worktree worktree, Collection<String> filesOfTask) throws IOException {
        Git git = worktree.git();
        worktree.prepareForBuild(new CommitId(git.run("rev-parse", "HEAD")), worktree.capture());
        List<String> hidden = Pattern.compile("\0")
                .splitAsStream(new String(git.bytes("ls-files", "-z"), UTF_8))
                .filter(path -> includes(path, filesOfTask))
                .toList();
        var configuration = new AgentConfiguration(worktree, hidden);
        if (!hidden.isEmpty()) {
            // Otherwise the worker's own git would report them as deleted.
            git.with(Map.of(
                            "GIT_INDEX_FILE",
                            worktree.folder().resolve(".git/index").toString()))
                    .feed(configuration.names(), "update-index", "--skip-worktree", "-z", "--stdin");
            for (String path : hidden) {
                configuration.delete(worktree.folder().resolve(path));
            }
        }
        return configuration;
    }

    /** With the folders that this leaves empty. */
    private void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
        Path folder = file.getParent();
        if (folder != null
                && !folder.equals(worktree.folder())
                && Machine.children(folder).isEmpty()) {
            delete(folder);
        }
    }

    /** Puts the files back. Returns those in whose place the worker had written, which it did without seeing them. */
    List<String> restore() {
        List<String> overwritten = hidden.stream()
                .filter(path -> Files.exists(worktree.folder().resolve(path), LinkOption.NOFOLLOW_LINKS))
                .toList();
        if (!hidden.isEmpty()) {
            worktree.git().feed(names(), "checkout-index", "--force", "--index", "-z", "--stdin");
        }
        return overwritten;
    }

    private byte[] names() {
        return hidden.stream().map(path -> path + "\0").collect(joining()).getBytes(UTF_8);
    }
}
