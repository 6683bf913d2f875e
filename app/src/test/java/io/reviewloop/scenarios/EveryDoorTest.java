package io.reviewloop.scenarios;

import static io.reviewloop.model.NamedToken.Scope.FULL;
import static io.reviewloop.model.NamedToken.Scope.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.Checkpoint;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.testing.McpClient;
import io.reviewloop.testing.Member;
import io.reviewloop.testing.Visitor;
import io.reviewloop.text.Resources;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.assertj.core.api.SoftAssertions;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.springframework.util.AntPathMatcher;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.json.JsonMapper;

/** Tries each route and each MCP tool as a stranger to a private repository, as its reader, and as its writer. */
class EveryDoorTest extends Scenario {
    private enum Needs {
        /** Anybody gets an answer, which has the repository only for those who can read it. */
        LIST,
        /** The same, for those who can write. */
        TO_DO,
        /** Nothing of any repository. */
        NOTHING,
        /** No repository is named, and a read-only token is refused. */
        FULL_SCOPE,
        READ,
        WRITE,
        OPERATOR
    }

    /** What it needs, the method or "MCP", the path or tool, and the query, form or body. */
    private static final String DOORS = """
            LIST       GET  /api/v1/loops repository=$repository
            WRITE      POST /api/v1/loops {"pullRequest": "$repository#1"}
            READ       GET  /api/v1/loops/$loop
            READ       GET  /api/v1/loops/$loop/findings
            READ       GET  /api/v1/loops/$loop/rounds
            READ       GET  /api/v1/loops/$loop/recaps
            READ       GET  /api/v1/loops/$loop/patch
            READ       GET  /api/v1/loops/$loop/patch rounds=1
            READ       GET  /api/v1/loops/$loop/proposal
            READ       GET  /api/v1/loops/$loop/verification
            READ       GET  /api/v1/loops/$loop/verifications
            READ       GET  /api/v1/loops/$loop/verifications/$task/log
            READ       GET  /loops/$loop/verifications/$task/log
            WRITE      POST /api/v1/loops/$loop/pause
            WRITE      POST /api/v1/loops/$loop/stop
            WRITE      POST /api/v1/loops/$loop/resume
            WRITE      POST /api/v1/loops/$loop/approve {"proposalId": "p"}
            WRITE      POST /api/v1/loops/$loop/reject {"proposalId": "p"}
            WRITE      POST /api/v1/loops/$loop/recap {"verdict": "CONTINUE"}
            WRITE      POST /api/v1/loops/$loop/revert
            WRITE      POST /api/v1/findings/$finding/decision {"action": "FIX"}
            READ       GET  /api/v1/pull-requests repository=$repository&branch=main
            READ       GET  /api/v1/pull-requests/loop pullRequest=$repository%231
            LIST       GET  /api/v1/labelled-comments repository=$repository
            LIST       GET  /api/v1/deliveries
            OPERATOR   POST /api/v1/notifications/test
            NOTHING    GET  /api/v1/tasks
            WRITE      POST /api/v1/tasks/claim {"loopId": $loop}
            FULL_SCOPE POST /api/v1/tasks/claim
            WRITE      POST /api/v1/tasks/$task/answer {"claim": "c", "answer": {}}
            WRITE      POST /api/v1/tasks/$task/release {"claim": "c"}
            TO_DO      GET  /api/v1/guard
            FULL_SCOPE POST /api/v1/guard/calls {"user": "u", "workspace": "/w", "call": {"tool": "view", "arguments": "", "identity": "i", "commands": [], "pushes": [], "paths": [], "writes": []}}
            READ       GET  /api/v1/guard/decisions/$decision
            OPERATOR   GET  /api/v1/guard/decisions/$decision-outside
            WRITE      POST /api/v1/guard/decisions/$decision/grant
            OPERATOR   POST /api/v1/guard/decisions/$decision-outside/grant
            WRITE      POST /api/v1/guard/decisions/$decision/withdraw
            OPERATOR   POST /api/v1/guard/decisions/$decision-outside/withdraw
            WRITE      POST /api/v1/guard/decisions/$decision/dismiss
            WRITE      POST /api/v1/guard/quarantine {"repository": "$repository"}
            OPERATOR   POST /api/v1/guard/quarantine {"worker": "command"}
            TO_DO      GET  /guard
            WRITE      POST /api/v1/guard/release {"repository": "$repository"}
            OPERATOR   POST /api/v1/guard/release {"worker": "command"}
            READ       GET  /api/v1/record/chains/loop-$loop
            OPERATOR   GET  /api/v1/record/chains/service
            OPERATOR   GET  /api/v1/record/chains/seals
            READ       POST /api/v1/record/closing?loop=$loop
            OPERATOR   POST /api/v1/record/closing
            NOTHING    GET  /api/v1/record/keys
            NOTHING    GET  /api/v1/tokens
            FULL_SCOPE POST /api/v1/tokens {"name": "another", "scope": "READ"}
            NOTHING    POST /api/v1/tokens/0/revoke
            OPERATOR   GET  /actuator/prometheus
            LIST       GET  / q=stowaway
            WRITE      POST /loops pullRequest=$repository%231&mode=AUTO
            READ       GET  /loops/$loop
            READ       GET  /loops/$loop/patch rounds=1
            READ       GET  /loops/$loop/record
            WRITE      POST /loops/$loop/pause
            WRITE      POST /loops/$loop/stop
            WRITE      POST /loops/$loop/resume
            WRITE      POST /loops/$loop/restart mode=AUTO
            WRITE      POST /loops/$loop/dismiss
            WRITE      POST /loops/$loop/approve proposalId=p
            WRITE      POST /loops/$loop/reject proposalId=p
            WRITE      POST /loops/$loop/recap verdict=CONTINUE
            WRITE      POST /loops/$loop/revert commit=abcdef0
            WRITE      POST /findings/$finding/decision action=FIX&rationale=
            LIST       GET  /notifications
            OPERATOR   POST /notifications/test
            WRITE      POST /guard/decisions/$decision/grant
            WRITE      POST /guard/decisions/$decision/withdraw
            WRITE      POST /guard/decisions/$decision/dismiss
            WRITE      POST /guard/quarantine kind=REPOSITORY&name=$repository&reason=
            WRITE      POST /guard/release kind=REPOSITORY&name=$repository
            NOTHING    GET  /tokens
            NOTHING    POST /tokens name=one-more&scope=READ
            NOTHING    POST /tokens/0/revoke
            WRITE      MCP  register_pull_request {"pullRequest": "$repository#1"}
            LIST       MCP  list_loops {"repository": "$repository"}
            READ       MCP  get_loop {"loopId": $loop}
            READ       MCP  wait_for_change {"loopId": $loop, "since": "2000-01-01T00:00:00Z"}
            WRITE      MCP  decide_finding {"findingId": $finding, "action": "FIX"}
            WRITE      MCP  give_verdict {"loopId": $loop, "verdict": "CONTINUE"}
            WRITE      MCP  pause_loop {"loopId": $loop}
            WRITE      MCP  resume_loop {"loopId": $loop}
            WRITE      MCP  claim_task {"loopId": $loop}
            WRITE      MCP  answer_task {"taskId": $task, "claim": "c", "answer": {}}
            WRITE      MCP  release_task {"taskId": $task, "claim": "c"}
            """;

    private record Door(Needs needs, String method, String path, String payload) {
        static Stream<Door> all() {
            return DOORS.lines()
                    .map(line -> line.split(" +", 4))
                    .map(words ->
                            new Door(Needs.valueOf(words[0]), words[1], words[2], words.length > 3 ? words[3] : ""));
        }

        Door about(Map<String, String> subject) {
            var values = new StringSubstitutor(subject);
            UnaryOperator<String> fill = text -> values.replace(text.replaceAll("\\$([a-z]+)", "\\${$1}"));
            return new Door(needs, method, fill.apply(path), fill.apply(payload));
        }

        boolean isPage() {
            return !method.equals("MCP") && !path.matches("/(api|actuator)/.*");
        }
    }

    /** A tool's result has no status, and so counts as 403 when it gives one of the remedies for that. */
    private record Answer(int status, String text) {
        Answer without(Map<String, String> subject) {
            String general = text.replace(subject.get("repository"), "?").replace(subject.get("decision"), "?");
            return new Answer(status, general.replaceAll("\\d+", "?"));
        }
    }

    private record Caller(Visitor browser, ServiceClient api) {
        Answer knock(Door door) throws IOException, InterruptedException {
            String address = door.path() + (door.payload().isEmpty() ? "" : "?" + door.payload());
            if (door.isPage()) {
                HttpResponse<String> page = door.method().equals("GET") ? browser.open(address) : submit(door);
                return new Answer(
                        page.statusCode(),
                        page.body().startsWith("<!DOCTYPE")
                                ? Jsoup.parse(page.body())
                                        .select("header, main, #flash")
                                        .text()
                                : page.body());
            }
            if (door.method().equals("MCP")) {
                String result = new McpClient(() -> api)
                        .result(door.path(), door.payload())
                        .at("/content/0/text")
                        .asString();
                return new Answer(
                        result.matches(".*(takes write access|is read-only|for its operators).*") ? 403 : 200, result);
            }
            ServiceClient.Answer answer =
                    door.method().equals("GET") ? api.get(address) : api.post(door.path(), door.payload());
            return new Answer(answer.status(), answer.text());
        }

        private HttpResponse<String> submit(Door door) throws IOException, InterruptedException {
            browser.open("/notifications");
            return browser.submit(door.path(), door.payload());
        }
    }

    @Test
    void theTableHasEveryRouteAndTool() {
        var paths = new AntPathMatcher();
        List<String> uncovered = new ArrayList<>();
        rig.beans(RequestMappingHandlerMapping.class)
                .forEach(mapping -> mapping.getHandlerMethods().forEach((route, handler) -> {
                    for (String pattern : route.getPatternValues()) {
                        boolean exempt = !handler.getBeanType().getName().startsWith("io.reviewloop")
                                || pattern.equals("/mcp")
                                || Checkpoint.OPEN.stream().anyMatch(open -> paths.match(open, pattern));
                        boolean tried = Door.all()
                                .anyMatch(door -> paths.match(pattern, door.path())
                                        && route.getMethodsCondition().getMethods().stream()
                                                .map(Enum::name)
                                                .toList()
                                                .equals(List.of(door.method())));
                        if (!exempt && !tried) {
                            uncovered.add(route.toString());
                        }
                    }
                }));

        assertThat(uncovered).as("routes that DOORS lacks").isEmpty();
        assertThat(Door.all().filter(door -> door.method().equals("MCP")).map(Door::path))
                .containsExactlyInAnyOrderElementsOf(JsonMapper.shared()
                        .readTree(Resources.read("templates/mcp/tools.json"))
                        .path("tools")
                        .valueStream()
                        .map(tool -> tool.path("name").asString())
                        .toList());
        assertThat(rig.api().get("/v3/api-docs").text()).doesNotContain("Requester");
    }

    @Test
    void eachDoorGivesEachPersonWhatIsTheirs() throws Exception {
        FakeRepository repository = repository(Map.of("README.md", "# Ferry\n"));
        repository.makePrivate();
        Map<String, String> real = loopWithEverything(repository.name());
        Map<String, String> unreal = Map.of(
                "repository",
                "harbour/none",
                "loop",
                "999999999",
                "finding",
                "999999999",
                "task",
                "999999999",
                "decision",
                "no-decision");
        Caller stranger = caller(Member.of(rig, user -> {}));
        Caller reader = caller(Member.of(rig, user -> user.reads(repository)));
        Member member = Member.of(rig, user -> user.writes(repository));
        Caller writer = caller(member);
        Caller readOnly = new Caller(member.browser(), member.api(READ));
        var softly = new SoftAssertions();

        for (Door row : Door.all().toList()) {
            Door door = row.about(real);
            Needs needs = door.needs();
            boolean acts = needs == Needs.WRITE || needs == Needs.OPERATOR;
            Answer toStranger = stranger.knock(door);
            Answer toReader = reader.knock(door);
            if (!door.isPage()) {
                softly.assertThat(readOnly.knock(door).status() == 403)
                        .as("a read-only token is refused at %s", door)
                        .isEqualTo(acts || needs == Needs.FULL_SCOPE);
            }
            Answer toWriter = writer.knock(door);

            softly.assertThat(List.of(toStranger.status(), toReader.status(), toWriter.status()))
                    .as("%s", door)
                    .doesNotContain(401, 500);
            softly.assertThat(toReader.status() == 403)
                    .as("a reader is refused at %s: %s", door, toReader)
                    .isEqualTo(acts);
            softly.assertThat(toWriter.status() == 403)
                    .as("a writer is refused at %s: %s", door, toWriter)
                    .isEqualTo(needs == Needs.OPERATOR);
            softly.assertThat(toStranger.text()).as("%s", door).doesNotContain("stowaway");
            if (needs == Needs.READ || needs == Needs.WRITE) {
                softly.assertThat(toStranger.without(real))
                        .as("%s", door)
                        .isEqualTo(stranger.knock(row.about(unreal)).without(unreal));
                softly.assertThat(toWriter).as("%s", door).isNotEqualTo(toStranger);
            }
            if (needs == Needs.LIST || needs == Needs.TO_DO) {
                softly.assertThat(toWriter.text()).as("%s", door).contains("stowaway");
                softly.assertThat(toReader.text().contains("stowaway"))
                        .as("a reader sees it at %s", door)
                        .isEqualTo(needs == Needs.LIST);
            }
        }
        softly.assertAll();
        String page = "/loops/" + real.get("loop");
        assertThat(buttons(writer, page)).contains("Grant for an hour", "Run again");
        assertThat(buttons(reader, page)).isEmpty();
    }

    private static List<String> buttons(Caller caller, String page) throws IOException, InterruptedException {
        return Jsoup.parse(caller.browser().open(page).body())
                .select("main button")
                .eachText();
    }

    private static Caller caller(Member member) throws IOException, InterruptedException {
        return new Caller(member.browser(), member.api(FULL));
    }

    /**
     * A loop that has ended, with a delivery, a task and held calls. Whatever is not for strangers has the word
     * "stowaway".
     */
    private Map<String, String> loopWithEverything(String repository) {
        rig.addLoops(repository, 1);
        String loop = rig.api()
                .get("/api/v1/loops?repository=" + repository)
                .json()
                .at("/items/0/id")
                .asString();
        String finding = rig.api()
                .get("/api/v1/loops/" + loop + "/findings")
                .json()
                .at("/items/0/id")
                .asString();
        String task = String.valueOf(1_000_000 + Long.parseLong(loop));
        for (String statement : List.of(
                "UPDATE loop SET title = 'A stowaway', url = '%s/%s/pull/1' WHERE id = $loop"
                        .formatted(github.url(), repository),
                "INSERT INTO build_log OVERRIDING SYSTEM VALUE VALUES (%s, $loop, 1, 'CHANGE', 'abcdef0', NULL, 'stowaway', now())"
                        .formatted(task),
                "INSERT INTO notification VALUES (gen_random_uuid(), $loop, 'stowaway', 'once', '{}', now())",
                "INSERT INTO delivery (notification_id, channel) SELECT id, 'webhook' FROM notification WHERE loop_id = $loop",
                "INSERT INTO agent_task (id, loop_id, kind, question, step, head_oid, input, state, created_at) OVERRIDING SYSTEM VALUE VALUES ("
                        + task + ", $loop, 'TRIAGE', 'q', 's', 'h', '{}', 'OPEN', now())",
                """
                INSERT INTO refusal SELECT id, loop, 'command', NULL, '/w', 'bash', 'stowaway', 'rule', 'Why.', id, 'HELD', false, now()
                FROM (VALUES ('held-$loop', $loop), ('held-$loop-older', $loop), ('held-$loop-outside', NULL)) AS held (id, loop)""",
                """
                INSERT INTO refusal VALUES ('granted-$loop', $loop, 'command', NULL, '/w', 'bash', 'stowaway', 'rule', 'Why.',
                    'granted-$loop', 'GRANTED', false, now(), now() + interval '10 years')""")) {
            rig.sql(statement.replace("$loop", loop));
        }
        return Map.of(
                "repository", repository, "loop", loop, "finding", finding, "task", task, "decision", "held-" + loop);
    }
}
