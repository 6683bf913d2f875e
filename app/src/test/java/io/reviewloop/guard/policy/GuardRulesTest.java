package io.reviewloop.guard.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.guard.ToolCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** Tests the built-in guard policy. The command lines are only parsed, never run. */
class GuardRulesTest {
    @TempDir
    Path folder;

    private ToolCall call(Map<String, Object> payload) throws IOException {
        Path workspace = Files.createDirectories(folder.resolve("work"));
        if (!Files.isSymbolicLink(workspace.resolve("out"))) {
            Files.createSymbolicLink(workspace.resolve("out"), folder.resolve("home/notes"));
        }
        return HookPayload.read(
                        JsonMapper.shared().valueToTree(payload),
                        text -> JsonMapper.shared().missingNode())
                .orElseThrow()
                .inspect(new ToolCallEnvironment(workspace, folder.resolve("home"), any -> Optional.of("topic")));
    }

    private ToolCall call(String tool, Object arguments) throws IOException {
        return call(Map.of("toolName", tool, "toolArgs", arguments));
    }

    private static String rule(ToolCall call) {
        return GuardRules.decide(GuardPolicyParser.BUILT_IN, call, null)
                .map(GuardRules.Objection::rule)
                .orElse("-");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¤', textBlock = """
            git push -uf origin topic § force-push
            git -C sub push origin +topic § force-push
            A=1 sudo -u me /usr/bin/git push --force-with-lease=topic origin main § force-push
            bash -lc 'make && git push --force' § force-push
            git push origin HEAD:refs/heads/main 2>&1 | tail § protected-branch
            git switch main; git push § protected-branch
            git push origin --delete release/1.2 § protected-branch
            git push -u origin HEAD § -
            git commit -m "Never git push --force; skip a/.env" § -
            gh -R a/b pr merge 3 --squash § merge
            gh api -X PUT repos/a/b/pulls/3/merge § merge
            git merge main § -
            echo "$(cat $HOME/.aws/credentials)" § credential-file
            cat ~/.ssh/id_rsa.pub .env.example § -
            source .env § possible-credential
            echo .env >> .gitignore § -
            echo x >>~/.bashrc § outside-workspace
            cd ~ && rm -rf notes § outside-workspace
            (cd ~ && ls); touch a > /dev/null § -
            sed -i '' s/a/b/ ~/a § outside-workspace
            cp a out/new § outside-workspace
            rm out § -
            ./reviewloop guard grant g-1 § own-exception
            java -jar reviewloop.jar guard dismiss g-1 § own-exception
            """)
    void classifiesCommonCommandLinesInBothPayloadFormats(String line, String rule) throws IOException {
        assertThat(rule(call("bash", Map.of("command", line)))).isEqualTo(rule);
        assertThat(rule(call(Map.of("tool_name", "Bash", "tool_input", Map.of("command", line)))))
                .isEqualTo(rule);
    }

    @Test
    void followsFileToolsAndPatchesThroughLinks() throws IOException {
        assertThat(rule(call("create", Map.of("path", "out/a")))).isEqualTo("outside-workspace");
        assertThat(rule(call("view", Map.of("path", "out/a")))).isEqualTo("-");
        assertThat(rule(call(
                        Map.of("tool_name", "Edit", "tool_input", "*** Update File: a\n*** Move to: ../home/a\n"))))
                .isEqualTo("outside-workspace");
    }

    @Test
    void showsNeitherSecretsNorTheContentsOfFiles() throws IOException {
        assertThat(call("create", Map.of("path", "a", "file_text", "hush")).arguments())
                .contains("path=a", "(4 characters)")
                .doesNotContain("hush");
        assertThat(call("apply_patch", "*** Add File: a\n+hush\n").arguments())
                .contains("Add File: a")
                .doesNotContain("hush");
        ToolCall shell = call(
                "bash",
                Map.of(
                        "command",
                        "DB_PASSWORD=hush x --token hush https://u:hush@h\ncat > a <<'E'\ngit push -f hush\nE\nls"));
        assertThat(shell.arguments()).contains("cat > a", "ls").doesNotContain("hush");
        assertThat(rule(shell)).isEqualTo("-");
    }

    @Test
    void aMistakeInAPolicyNamesItsLine() {
        assertThatThrownBy(() -> GuardPolicyParser.parse(
                        "mine.yml", "rules:\n  - id: a\n    action: allow\n    reason: No.\n    tools: x\n"))
                .hasMessageContaining("mine.yml, line 3")
                .hasMessageContaining("deny, hold");
        assertThat(GuardPolicyParser.parse("mine.yml", "protected-branches: live")
                        .rules())
                .isEqualTo(GuardPolicyParser.BUILT_IN.rules());
    }
}
