package io.reviewloop.scenarios;

import static io.reviewloop.access.NamedToken.Scope.FULL;
import static io.reviewloop.access.NamedToken.Scope.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.RequesterInterceptor;
import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.SignedInMember;
import io.reviewloop.testing.TestMcpClient;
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

/** Calls every route and MCP tool as a user with no access to a private repository, as its reader and as its writer. */
class EntryPointAuthorizationTest extends ScenarioTestBase {
    private enum RequiredAccess {
        /** Everyone gets a response, but it includes the repository only for users who can read it. */
        LIST,
        /** Everyone gets a response, but it includes the repository only for users who can write to it. */
        TO_DO,
        /** The response contains no repository's data. */
        NOTHING,
        /** The request names no repository, and a read-only token is rejected. */
        FULL_SCOPE,
        READ,
        WRITE,
        OPERATOR
    }

    /**
     * The columns are the required access, the HTTP method or "MCP", the path or tool name, and the query, form or
     * body.
     */
    private static final String ENTRY_POINTS = """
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
            READ       GET  /loops/$loop/verifications/$task
            READ       GET  /loops/$loop/verifications/$task/log
            WRITE      POST /api/v1/loops/$loop/pause
            WRITE      POST /api/v1/loops/$loop/stop
            WRITE      POST /api/v1/loops/$loop/resume
            OPERATOR   POST /api/v1/loops/pause-all
            OPERATOR   POST /api/v1/loops/resume-all
            READ       GET  /api/v1/loops/$loop/model-usage
            OPERATOR   GET  /api/v1/spend
            LIST       GET  /api/v1/insights from=2000-01-01&to=2999-01-01
            WRITE      POST /api/v1/loops/$loop/approve {"proposalId": "p"}
            WRITE      POST /api/v1/loops/$loop/reject {"proposalId": "p"}
            WRITE      POST /api/v1/loops/$loop/recap {"verdict": "CONTINUE"}
            WRITE      POST /api/v1/loops/$loop/revert
            WRITE      POST /api/v1/findings/$finding/decision {"action": "FIX"}
            READ       GET  /api/v1/pull-requests repository=$repository&branch=main
            READ       GET  /api/v1/pull-requests/loop pullRequest=$repository%231
            LIST       GET  /api/v1/labelled-comments repository=$repository
            LIST       GET  /api/v1/precedents repository=$repository
            WRITE      POST /api/v1/precedents/$task/delete
            LIST       GET  /api/v1/deliveries
            OPERATOR   POST /api/v1/notifications/test
            NOTHING    GET  /api/v1/worker
            NOTHING    GET  /api/v1/tasks
            WRITE      POST /api/v1/tasks/claim {"loopId": $loop}
            FULL_SCOPE POST /api/v1/tasks/claim
            WRITE      POST /api/v1/tasks/$task/answer {"claim": "c", "answer": {}}
            WRITE      POST /api/v1/tasks/$task/release {"claim": "c"}
            TO_DO      GET  /api/v1/guard
            FULL_SCOPE POST /api/v1/guard/calls {"user": "u", "workspace": "/w", "call": {"tool": "view", "arguments": "", "identity": "i", "commands": [], "pushes": [], "paths": [], "writes": []}}
            FULL_SCOPE POST /api/v1/guard/hook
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
            WRITE      POST /loops/$loop/undismiss
            WRITE      POST /loops/$loop/approve proposalId=p
            WRITE      POST /loops/$loop/reject proposalId=p
            WRITE      POST /loops/$loop/recap verdict=CONTINUE
            WRITE      POST /loops/$loop/revert commit=abcdef0
            WRITE      POST /findings/$finding/decision action=FIX&rationale=
            LIST       GET  /precedents
            WRITE      POST /precedents/$precedent/delete
            LIST       GET  /notifications
            OPERATOR   POST /notifications/test
            WRITE      POST /guard/decisions/$decision/grant
            WRITE      POST /guard/decisions/$decision/withdraw
            WRITE      POST /guard/decisions/$decision/dismiss
            WRITE      POST /guard/quarantine kind=REPOSITORY&name=$repository&reason=
            WRITE      POST /guard/release kind=REPOSITORY&name=$repository
            LIST       GET  /insights from=2000-01-01&to=2999-01-01
            NOTHING    GET  /api-reference
            OPERATOR   GET  /setup
            OPERATOR   POST /setup
            NOTHING    GET  /tokens
            NOTHING    POST /tokens name=one-more&scope=READ
            NOTHING    POST /tokens/0/revoke
            WRITE      MCP  register_pull_request {"pullRequest": "$repository#1"}
            NOTHING    MCP  get_worker {}
            LIST       MCP  list_loops {"repository": "$repository"}
            READ       MCP  get_loop {"loopId": $loop}
            READ       MCP  wait_for_change {"loopId": $loop, "since": "2000-01-01T00:00:00Z"}
            WRITE      MCP  decide_finding {"findingId": $finding, "action": "FIX"}
            WRITE      MCP  give_verdict {"loopId": $loop, "verdict": "CONTINUE"}
            WRITE      MCP  pause_loop {"loopId": $loop}
            WRITE      MCP  resume_loop {"loopId": $loop}
            WRITE      MCP  stop_loop {"loopId": $loop}
            READ       MCP  get_loop {"pullRequest": "$repository#1"}
            WRITE      MCP  claim_task {"loopId": $loop}
            WRITE      MCP  answer_task {"taskId": $task, "claim": "c", "answer": {}}
            WRITE      MCP  release_task {"taskId": $task, "claim": "c"}
            """;

    private record EntryPoint(RequiredAccess requiredAccess, String method, String path, String payload) {
        static Stream<EntryPoint> all() {
            return ENTRY_POINTS
                    .lines()
                    .map(line -> line.split(" +", 4))
                    .map(words -> new EntryPoint(
                            RequiredAccess.valueOf(words[0]), words[1], words[2], words.length > 3 ? words[3] : ""));
        }

        EntryPoint withPlaceholdersFrom(Map<String, String> subject) {
            var values = new StringSubstitutor(subject);
            UnaryOperator<String> fill = text -> values.replace(text.replaceAll("\\$([a-z]+)", "\\${$1}"));
            return new EntryPoint(requiredAccess, method, fill.apply(path), fill.apply(payload));
        }

        boolean isPage() {
            return !method.equals("MCP") && !path.matches("/(api|actuator)/.*");
        }
    }

    /**
     * A response. An MCP tool result has no HTTP status, so it counts as 403 when its text is one of the permission
     * errors.
     */
    private record Answer(int status, String text) {
        Answer withoutIdsOf(Map<String, String> subject) {
            String general = text.replace(subject.get("repository"), "?").replace(subject.get("decision"), "?");
            return new Answer(status, general.replaceAll("\\d+", "?"));
        }
    }

    private record Caller(DashboardClient browser, ServiceRestClient api) {
        Answer call(EntryPoint entryPoint) throws IOException, InterruptedException {
            String address = entryPoint.path() + (entryPoint.payload().isEmpty() ? "" : "?" + entryPoint.payload());
            if (entryPoint.isPage()) {
                HttpResponse<String> page =
                        entryPoint.method().equals("GET") ? browser.open(address) : submit(entryPoint);
                return new Answer(
                        page.statusCode(),
                        page.body().startsWith("<!DOCTYPE")
                                ? Jsoup.parse(page.body())
                                        .select("header, main, #flash")
                                        .text()
                                : page.body());
            }
            if (entryPoint.method().equals("MCP")) {
                String result = new TestMcpClient(() -> api)
                        .result(entryPoint.path(), entryPoint.payload())
                        .at("/content/0/text")
                        .asString();
                return new Answer(
                        result.matches(".*(takes write access|is read-only|for its operators).*") ? 403 : 200, result);
            }
            ServiceRestClient.Response response = entryPoint.method().equals("GET")
                    ? api.get(address)
                    : api.post(entryPoint.path(), entryPoint.payload());
            return new Answer(response.status(), response.text());
        }

        private HttpResponse<String> submit(EntryPoint entryPoint) throws IOException, InterruptedException {
            browser.open("/notifications");
            return browser.submit(entryPoint.path(), entryPoint.payload());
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
                                || RequesterInterceptor.PUBLIC_PATHS.stream()
                                        .anyMatch(open -> paths.match(open, pattern));
                        boolean tried = EntryPoint.all()
                                .anyMatch(entryPoint -> paths.match(pattern, entryPoint.path())
                                        && route.getMethodsCondition().getMethods().stream()
                                                .map(Enum::name)
                                                .toList()
                                                .equals(List.of(entryPoint.method())));
                        if (!exempt && !tried) {
                            uncovered.add(route.toString());
                        }
                    }
                }));

        assertThat(uncovered).as("routes that DOORS lacks").isEmpty();
        assertThat(EntryPoint.all()
                        .filter(entryPoint -> entryPoint.method().equals("MCP"))
                        .map(EntryPoint::path)
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(JsonMapper.shared()
                        .readTree(BundledResources.read("templates/mcp/tools.json"))
                        .path("tools")
                        .valueStream()
                        .map(tool -> tool.path("name").asString())
                        .toList());
        assertThat(rig.api().get("/v3/api-docs").text()).doesNotContain("Requester");
    }

    @Test
    void eachEntryPointAllowsOnlyWhatTheCallersAccessPermits() throws Exception {
        FakeRepository repository = repository(Map.of("README.md", "# Ferry\n"));
        repository.makePrivate();
        Map<String, String> existing = loopWithEverything(repository.name());
        Map<String, String> nonexistent = Map.of(
                "repository",
                "harbour/none",
                "loop",
                "999999999",
                "finding",
                "999999999",
                "task",
                "999999999",
                "precedent",
                "999999999",
                "decision",
                "no-decision");
        Caller stranger = caller(SignedInMember.of(rig, user -> {}));
        Caller reader = caller(SignedInMember.of(rig, user -> user.reads(repository)));
        SignedInMember member = SignedInMember.of(rig, user -> user.writes(repository));
        Caller writer = caller(member);
        Caller readOnly = new Caller(member.browser(), member.api(READ));
        var softly = new SoftAssertions();

        for (EntryPoint row : EntryPoint.all().toList()) {
            EntryPoint entryPoint = row.withPlaceholdersFrom(existing);
            RequiredAccess requiredAccess = entryPoint.requiredAccess();
            boolean needsWriteOrOperator =
                    requiredAccess == RequiredAccess.WRITE || requiredAccess == RequiredAccess.OPERATOR;
            Answer toStranger = stranger.call(entryPoint);
            Answer toReader = reader.call(entryPoint);
            if (!entryPoint.isPage()) {
                softly.assertThat(readOnly.call(entryPoint).status() == 403)
                        .as("a read-only token is refused at %s", entryPoint)
                        .isEqualTo(needsWriteOrOperator || requiredAccess == RequiredAccess.FULL_SCOPE);
            }
            Answer toWriter = writer.call(entryPoint);

            softly.assertThat(List.of(toStranger.status(), toReader.status(), toWriter.status()))
                    .as("%s", entryPoint)
                    .doesNotContain(401, 500);
            softly.assertThat(toReader.status() == 403)
                    .as("a reader is refused at %s: %s", entryPoint, toReader)
                    .isEqualTo(needsWriteOrOperator);
            softly.assertThat(toWriter.status() == 403)
                    .as("a writer is refused at %s: %s", entryPoint, toWriter)
                    .isEqualTo(requiredAccess == RequiredAccess.OPERATOR);
            softly.assertThat(toStranger.text()).as("%s", entryPoint).doesNotContain("stowaway");
            if (requiredAccess == RequiredAccess.READ || requiredAccess == RequiredAccess.WRITE) {
                softly.assertThat(toStranger.withoutIdsOf(existing))
                        .as("%s", entryPoint)
                        .isEqualTo(stranger.call(row.withPlaceholdersFrom(nonexistent))
                                .withoutIdsOf(nonexistent));
                softly.assertThat(toWriter).as("%s", entryPoint).isNotEqualTo(toStranger);
            }
            if (requiredAccess == RequiredAccess.LIST || requiredAccess == RequiredAccess.TO_DO) {
                softly.assertThat(toWriter.text()).as("%s", entryPoint).contains("stowaway");
                softly.assertThat(toReader.text().contains("stowaway"))
                        .as("a reader sees it at %s", entryPoint)
                        .isEqualTo(requiredAccess == RequiredAccess.LIST);
            }
        }
        softly.assertAll();
        String page = "/loops/" + existing.get("loop");
        assertThat(buttons(writer, page)).contains("Grant for an hour", "Run again");
        assertThat(buttons(reader, page)).isEmpty();
        assertThat(buttons(writer, "/precedents")).contains("Delete");
        assertThat(buttons(reader, "/precedents")).doesNotContain("Delete");
    }

    private static List<String> buttons(Caller caller, String page) throws IOException, InterruptedException {
        return Jsoup.parse(caller.browser().open(page).body())
                .select("main button")
                .eachText();
    }

    private static Caller caller(SignedInMember member) throws IOException, InterruptedException {
        return new Caller(member.browser(), member.api(FULL));
    }

    /**
     * Creates an ended loop with a delivery, a task and held calls. All data that users without access must not see
     * contains the word "stowaway".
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
                "UPDATE finding SET author = 'stowaway' WHERE loop_id = $loop",
                "INSERT INTO build_log OVERRIDING SYSTEM VALUE VALUES (%s, $loop, 1, 'CHANGE', 'abcdef0', NULL, 'stowaway', now())"
                        .formatted(task),
                "INSERT INTO precedent (id, finding_id, kind, person, reason, created_at) OVERRIDING SYSTEM VALUE SELECT %s + line - 1, id, 'DECLINED', '@bo', 'stowaway', now() FROM finding WHERE loop_id = $loop"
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
                "repository",
                repository,
                "loop",
                loop,
                "finding",
                finding,
                "task",
                task,
                "precedent",
                String.valueOf(Long.parseLong(task) + 1),
                "decision",
                "held-" + loop);
    }
}
