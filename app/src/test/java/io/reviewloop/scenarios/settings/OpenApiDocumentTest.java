package io.reviewloop.scenarios.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.scenarios.ScenarioTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the packaged OpenAPI document equal to what springdoc makes of the controllers. */
class OpenApiDocumentTest extends ScenarioTestBase {
    private static final Path PACKAGED = Path.of("src/main/resources/openapi.json");
    private static final String GENERATED = "/v3/generated";

    @Override
    protected List<String> settings() {
        return List.of(
                "spring.main.sources=" + SpringdocConfiguration.class.getName(),
                "springdoc.api-docs.path=" + GENERATED,
                "springdoc.paths-to-match=/api/**",
                "springdoc.default-produces-media-type=application/json",
                "springdoc.default-flat-param-object=true",
                "logging.level.org.springdoc=ERROR");
    }

    @Test
    void theDocumentDescribesTheControllers() throws IOException {
        JsonNode generated = ((ObjectNode) rig.api().get(GENERATED).json()).without("servers");
        if (Boolean.getBoolean("openapi.write")) {
            Files.writeString(PACKAGED, format(generated));
        }

        assertThat(JsonMapper.shared().readTree(PACKAGED).equals(generated))
                .withFailMessage("%s is out of date. CONTRIBUTING.md has the command that writes it.", PACKAGED)
                .isTrue();
    }

    @Test
    void theServedDocumentNamesTheAddressThatWasCalled() {
        assertThat(rig.api().get("/v3/api-docs").json().path("servers").findValuesAsString("url"))
                .containsExactly(rig.api().url());
    }

    private static String format(JsonNode document) {
        var printer = new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n"));
        return JsonMapper.shared().writer().with(printer).writeValueAsString(document) + "\n";
    }
}
