package io.reviewloop;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import io.reviewloop.access.Requester;
import io.reviewloop.ledger.DatabaseOutage;
import io.reviewloop.ledger.TransactionGuard;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.http.HttpClient;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.stereotype.Service;

/** Holds the arrows that docs/architecture.md draws. */
class ArchitectureTest {
    private static final String ROOT = "io.reviewloop";
    private static final JavaClasses SERVICE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/io/reviewloop/sandbox/"))
            .importPackages(ROOT);

    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            entry("model", List.of()),
            entry("http", List.of("model")),
            entry("review", List.of("model")),
            entry("rules", List.of("model")),
            entry("text", List.of("model")),
            entry("secrets", List.of("model")),
            entry("diffcheck", List.of("model", "secrets")),
            entry("guard", List.of("model", "secrets")),
            entry("discovery", List.of("model")),
            entry("testreport", List.of("model")),
            entry("network", List.of("model")),
            entry("workspace", List.of("model", "http", "network", "testreport")),
            entry("audit", List.of("model", "secrets")),
            entry("ledger", List.of("model", "audit")),
            entry("host", List.of("model")),
            entry("backup", List.of("model", "ledger", "host", "config")),
            entry("repository", List.of("model", "config", "discovery", "workspace")),
            entry("doctor", List.of("model", "github", "workspace", "host", "worker", "repository", "config", "eval")),
            entry("config", List.of("model", "text")),
            entry("github", List.of("model", "http", "review")),
            entry("worker", List.of("model", "workspace", "text", "guard")),
            entry("agent", List.of("model", "worker", "workspace", "text", "github", "ledger")),
            entry("access", List.of("model", "http", "secrets", "ledger", "config", "github")),
            entry("notify", List.of("model", "http", "ledger", "text")),
            entry(
                    "loop",
                    List.of(
                            "model",
                            "testreport",
                            "rules",
                            "text",
                            "secrets",
                            "diffcheck",
                            "guard",
                            "audit",
                            "repository",
                            "workspace",
                            "ledger",
                            "config",
                            "github",
                            "worker")),
            entry(
                    "facade",
                    List.of(
                            "model",
                            "rules",
                            "text",
                            "secrets",
                            "audit",
                            "workspace",
                            "ledger",
                            "config",
                            "github",
                            "access",
                            "worker",
                            "loop")),
            entry("watch", List.of("model", "rules", "text", "ledger", "config", "github", "loop", "facade")),
            entry("dashboard", List.of("model", "facade", "access")),
            entry("api", List.of("model", "facade", "access")),
            entry("webhook", List.of("model", "watch", "config")),
            entry("mcp", List.of("model", "facade", "access", "text")),
            entry("plugin", List.of("model", "text")),
            entry("eval", List.of("model", "rules", "workspace", "config", "worker")),
            entry(
                    "cli",
                    List.of(
                            "model", "http", "host", "facade", "eval", "worker", "plugin", "text", "guard", "audit",
                            "doctor")));

    @Test
    void packagesUseOnlyWhatTheyMay() {
        var layers = Architectures.layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                // Any layer can be reached by the database's exceptions, or be called inside a transaction.
                .ignoreDependency(
                        DescribedPredicate.alwaysTrue(),
                        JavaClass.Predicates.belongToAnyOf(DatabaseOutage.class, TransactionGuard.class))
                .layer("wiring")
                .definedBy(ROOT);
        MAY_USE.keySet().forEach(name -> layers.layer(name).definedBy(ROOT + "." + name + ".."));
        MAY_USE.forEach((name, allowed) -> layers.whereLayer(name)
                .mayOnlyAccessLayers(
                        Stream.concat(Stream.of(name), allowed.stream()).toArray(String[]::new)));

        layers.check(SERVICE);
    }

    @Test
    void decisionsArePure() {
        classes()
                .that()
                .resideInAnyPackage("..model", "..rules")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        ROOT + "..",
                        "org.jspecify..",
                        "com.fasterxml.jackson.annotation",
                        "java.lang..",
                        "java.util..",
                        "java.time..",
                        "java.net",
                        "java.nio.charset",
                        // For its path matcher.
                        "org.springframework.util")
                .check(SERVICE);
        noClasses()
                .that()
                .resideInAnyPackage("..model", "..rules")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Clock.class, System.class)
                .check(SERVICE);
    }

    /** So no door can get at anything without saying for whom. */
    @Test
    void theFacadeIsToldWhoAsks() {
        assertThat(SERVICE.stream()
                        .filter(type -> type.isAnnotatedWith(Service.class))
                        // A webhook is of nobody, and learns nothing.
                        .filter(type -> !type.getSimpleName().equals("HintService"))
                        .flatMap(type -> Stream.of(type.reflect().getDeclaredMethods()))
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .filter(method -> !List.of(method.getParameterTypes()).contains(Requester.class))
                        .map(Method::getName))
                .containsExactlyInAnyOrder("registerAtStart", "publicKeys");
    }

    /** A client that is made elsewhere would ignore the proxy variables. */
    @Test
    void httpClientsAreMadeInOnePlace() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".http")
                .should()
                .callMethod(HttpClient.class, "newBuilder")
                .orShould()
                .callMethod(HttpClient.class, "newHttpClient")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(JdkClientHttpRequestFactory.class)
                .check(SERVICE);
    }

    /** springdoc brings Jackson 2 along, so a wrong import would compile. */
    @Test
    void jsonIsReadWithJackson3() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.fasterxml.jackson.databind..")
                .check(SERVICE);
    }
}
