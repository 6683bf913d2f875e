package io.reviewloop.worker.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class FileMoveApplierTest {
    @TempDir
    Path folder;

    private Path worktree;

    @BeforeEach
    void makeFiles() throws IOException {
        worktree = Files.createDirectories(folder.resolve("worktree/src")).getParent();
        for (String name : List.of("worktree/a.txt", "worktree/b.txt", "worktree/.git", "outside.txt")) {
            Files.writeString(folder.resolve(name), name);
        }
        Files.createSymbolicLink(worktree.resolve("up"), folder);
    }

    private void carryOut(String answer) throws Worker.TaskFailedException {
        FileMoveApplier.apply(JsonMapper.shared().readTree(answer.replace('\'', '"')), worktree);
    }

    @Test
    void aMoveMakesItsFoldersAndCanTakeADeletedFilesPlace() throws Exception {
        carryOut(
                "{'deletions': ['b.txt'], 'moves': [{'from': 'a.txt', 'to': 'b.txt'}, {'from': 'b.txt', 'to': 'new/deep/c.txt'}]}");

        assertThat(worktree.resolve("new/deep/c.txt")).hasContent("worktree/a.txt");
        assertThat(List.of("a.txt", "b.txt")).noneMatch(name -> Files.exists(worktree.resolve(name)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'deletions': ['../outside.txt']}",
                "{'deletions': ['up/outside.txt']}",
                "{'deletions': ['.git']}",
                "{'deletions': ['src']}",
                "{'deletions': ['']}",
                "{'deletions': 'a.txt'}",
                "{'moves': [{'from': 'up/outside.txt', 'to': 'c.txt'}]}",
                "{'moves': [{'from': 'a.txt', 'to': 'up/c.txt'}]}",
                "{'moves': [{'from': 'a.txt', 'to': 'src/.GIT/config'}]}",
                "{'moves': [{'from': 'a.txt', 'to': 'b.txt'}]}",
                "{'moves': [{'from': 'gone.txt', 'to': 'c.txt'}]}",
                "{'moves': [{'from': 'a.txt'}]}"
            })
    void anythingButAPlainFileInTheWorktreeIsRefused(String answer) {
        assertThatThrownBy(() -> carryOut(answer)).isInstanceOf(Worker.TaskFailedException.class);

        assertThat(List.of("outside.txt", "worktree/.git", "worktree/a.txt", "worktree/b.txt"))
                .allSatisfy(name -> assertThat(folder.resolve(name)).hasContent(name));
    }
}
