<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.reviewloop</groupId>
    <artifactId>dependencies</artifactId>
    <version>${revision}</version>
    <relativePath>dependencies/pom.xml</relativePath>
  </parent>

  <artifactId>app</artifactId>
  <name>ReviewLoop</name>

  <properties>
    <test.jvm.platform/>
    <test.parallel>true</test.parallel>
    <!-- JUnit tags. The ci profile runs these too. -->
    <excludedGroups>cluster,browser,copilot-cli,agent-cli,packaged-jar</excludedGroups>
    <!-- The jar has a second main class, which runs inside sandboxes. -->
    <start-class>io.reviewloop.Main</start-class>
  </properties>

  <!-- The libraries are in dependencies/pom.xml. -->
  <dependencies>
    <dependency>
      <groupId>io.reviewloop</groupId>
      <artifactId>sandbox</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>reviewloop</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>../config</directory>
        <targetPath>config</targetPath>
      </resource>
      <resource>
        <directory>../db</directory>
        <targetPath>db</targetPath>
      </resource>
      <resource>
        <directory>../templates</directory>
        <targetPath>templates</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs>
            <!-- Otherwise Java generates classes for each shape of string concatenation, which slows every command. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <annotationProcessorPaths>
                <!-- Lists the components, so that a start need not read every class file to find them. Spring
                     plans to remove it. Without it, Spring scans again, and nothing else changes. -->
                <path>
                  <groupId>org.springframework</groupId>
                  <artifactId>spring-context-indexer</artifactId>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${test.jvm} ${test.jvm.platform}</argLine>
          <!-- Failsafe runs all tests. Surefire runs only those that -Dtest names, which overrides this. -->
          <excludes>
            <exclude>**/*</exclude>
          </excludes>
          <systemPropertyVariables>
            <junit.jupiter.execution.parallel.enabled>${test.parallel}</junit.jupiter.execution.parallel.enabled>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <!-- All tests run in one JVM, so that no core is idle between two phases. See junit-platform.properties. -->
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>${test.jvm} ${test.jvm.platform}</argLine>
          <includes>
            <include>**/*Test.java</include>
            <include>**/*IT.java</include>
          </includes>
          <runOrder>alphabetical</runOrder>
          <systemPropertyVariables>
            <junit.jupiter.execution.parallel.enabled>${test.parallel}</junit.jupiter.execution.parallel.enabled>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Writes a release's fixtures, in place of this module's tests. See CONTRIBUTING.md. -->
    <profile>
      <id>fixture</id>
      <activation>
        <property>
          <name>fixture</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <test>FixtureWriter</test>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Adds the slow tests that excludedGroups names. .ci/run installs the programs that they need. -->
    <profile>
      <id>ci</id>
      <properties>
        <excludedGroups/>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <simulation.histories>2000</simulation.histories>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Runs the benchmarks against the jar, in place of this module's tests. See docs/limits.md. -->
    <profile>
      <id>benchmark</id>
      <properties>
        <it.test>ScaleBenchmark,InstallationsBenchmark,PassBenchmark,StartupBenchmark,GuardHookBenchmark</it.test>
        <!-- Benchmarks that ran side by side would slow each other down. -->
        <test.parallel>false</test.parallel>
      </properties>
    </profile>
    <!-- Points the contract tests at GitHub, in place of all other tests. See CONTRIBUTING.md. -->
    <profile>
      <id>live</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <includes>
                <include>io/reviewloop/live/*ContractTest.java</include>
              </includes>
              <excludes combine.self="override"/>
              <systemPropertyVariables>
                <live>true</live>
                <!-- GitHub asks for one write at a time. -->
                <junit.jupiter.execution.parallel.enabled>false</junit.jupiter.execution.parallel.enabled>
              </systemPropertyVariables>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <skipTests>true</skipTests>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>linux</id>
      <activation>
        <os>
          <name>linux</name>
        </os>
      </activation>
      <properties>
        <!-- Huge pages save page faults, and vfork saves a helper program at each start of git. DemoIT still verifies the packaged jar's bytecode. -->
        <test.jvm.platform>-XX:+UseTransparentHugePages -Djdk.lang.Process.launchMechanism=VFORK -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote</test.jvm.platform>
      </properties>
    </profile>
  </profiles>
</project>
