package io.reviewloop;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.startup.ClassPreloader;
import io.reviewloop.ui.cli.ProcessContext;
import io.reviewloop.ui.cli.ReviewLoopCommand;
import io.reviewloop.ui.cli.ServiceHttpClients;
import java.util.List;
import picocli.CommandLine;

public final class Main {
    /** The commands that do their work in this process, apart from serve. */
    private static final List<String> WITHOUT_SERVICE =
            List.of("run", "init", "eval", "doctor", "check", "backup", "restore");

    private Main() {}

    public static void main(String[] arguments) {
        HttpClientFactory.allowProxyCredentials();
        // Otherwise picocli opens every jar, to look for Groovy.
        System.setProperty("picocli.disable.closures", "true");
        String command = arguments.length == 0 ? "" : arguments[0];
        if (command.equals("serve") || command.equals("run")) {
            ClassPreloader.start();
        }
        if (WITHOUT_SERVICE.contains(command)) {
            // Only serve has Spring to configure logging. Without this file, the others would log to standard output,
            // among their results.
            System.setProperty("logback.configurationFile", "logback-eval.xml");
        } else if (command.matches("[a-z]+")
                && !List.of("serve", "demo", "completion").contains(command)) {
            ServiceHttpClients.prepare();
        }
        if (List.of("run", "init", "serve", "doctor", "check").contains(command)) {
            HttpClientFactory.poolResponseThreads();
            ChildProcess.startWithoutHelper();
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
