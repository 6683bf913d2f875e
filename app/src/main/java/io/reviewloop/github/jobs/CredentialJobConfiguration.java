package io.reviewloop.github.jobs;

import io.reviewloop.github.client.GitHubClientRegistry;
import java.util.Properties;
import javax.sql.DataSource;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.listeners.SchedulerListenerSupport;
import org.springframework.boot.quartz.autoconfigure.QuartzProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.scheduling.quartz.SpringBeanJobFactory;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Sets up a second Quartz scheduler, on the same tables and with the same settings as the one that runs passes. It has
 * its own threads and its own lock, so polling and passes never wait for each other.
 */
@Configuration(proxyBeanMethods = false)
class CredentialJobConfiguration {

    @Bean
    CredentialJobScheduler credentialJobs(
            Scheduler passes,
            QuartzProperties quartz,
            DataSource database,
            ApplicationContext beans,
            GitHubClientRegistry githubs,
            TransactionTemplate transactions)
            throws Exception {
        var properties = new Properties();
        properties.putAll(quartz.getProperties());
        properties.put("org.quartz.scheduler.instanceId", passes.getSchedulerInstanceId());
        var jobFactory = new SpringBeanJobFactory();
        jobFactory.setApplicationContext(beans);
        var factory = new SchedulerFactoryBean();
        // Quartz identifies a scheduler by its name. If spring.quartz.scheduler-name is set, this name follows it.
        String name = passes.getSchedulerName();
        factory.setSchedulerName(name.equals("quartzScheduler") ? "credentials" : name + "-credentials");
        factory.setQuartzProperties(properties);
        factory.setDataSource(database);
        factory.setJobFactory(jobFactory);
        factory.afterPropertiesSet();
        passes.getListenerManager().addSchedulerListener(new Follower(factory));
        return new CredentialJobScheduler(factory.getScheduler(), githubs, transactions);
    }

    /** Starts and stops the second scheduler together with the first. */
    private static final class Follower extends SchedulerListenerSupport {
        private final SchedulerFactoryBean factory;

        Follower(SchedulerFactoryBean factory) {
            this.factory = factory;
        }

        @Override
        public void schedulerStarted() {
            factory.start();
        }

        @Override
        public void schedulerInStandbyMode() {
            try {
                if (!factory.getScheduler().isShutdown()) {
                    factory.getScheduler().standby();
                }
            } catch (SchedulerException e) {
                getLog().debug("The scheduler has been shut down meanwhile", e);
            }
        }
    }
}
