package io.reviewloop;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.ui.cli.ProcessContext;
import io.reviewloop.ui.cli.ReviewLoopCommand;
import io.reviewloop.ui.cli.ServiceHttpClients;
import java.util.List;
import picocli.CommandLine;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        HttpClientFactory.allowProxyCredentials();
        // Otherwise picocli opens every jar, to look for Groovy.
        System.setProperty("picocli.disable.closures", "true");
        // Only serve has Spring to configure logging. Without this file, the other commands would log to standard
        // output, among their results.
        if (arguments.length > 0
                && List.of("run", "init", "eval", "doctor", "check", "backup", "restore")
                        .contains(arguments[0])) {
            System.setProperty("logback.configurationFile", "logback-eval.xml");
        }
        if (arguments.length > 0
                && List.of("run", "init", "serve", "doctor", "check").contains(arguments[0])) {
            exitIfProxyIsMalformed();
        }
        int status = new ReviewLoopCommand(new ApplicationBackend(), ProcessContext.ofProcess()).execute(arguments);
        ServiceHttpClients.stop();
        // Do not exit on success: after serve, the service's own threads keep the process alive.
        if (status != 0) {
            System.exit(status);
        }
    }

    private static void exitIfProxyIsMalformed() {
        try {
            HttpClientFactory.ofProcess().proxies();
        } catch (Problem malformed) {
            System.err.println("ReviewLoop did not start. " + malformed.getMessage());
            System.exit(CommandLine.ExitCode.SOFTWARE);
        }
    }
}
