<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>steady.ecs</groupId>
    <artifactId>steady-ecs</artifactId>
    <version>1.0.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>steady-ecs-core</artifactId>
  <description>Judges ECS rollouts and checks services. It knows ECS, and nothing of CloudFormation.</description>

  <dependencies>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>ecs</artifactId>
    </dependency>
    <!-- Only check.live and watch use these two, so a module that uses those packages adds them. -->
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>ecr</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>cloudwatchlogs</artifactId>
      <optional>true</optional>
      <exclusions>
        <exclusion><groupId>software.amazon.awssdk</groupId><artifactId>netty-nio-client</artifactId></exclusion>
        <exclusion><groupId>software.amazon.awssdk</groupId><artifactId>apache5-client</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>steady.ecs</groupId>
      <artifactId>steady-ecs-simulator</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>url-connection-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Joins the parent's profile of the same name. -->
    <profile>
      <id>checks</id>
      <activation>
        <property><name>!quick</name></property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.jacoco</groupId>
            <artifactId>jacoco-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>least-coverage</id>
                <goals><goal>check</goal></goals>
                <configuration>
                  <rules>
                    <rule>
                      <limits>
                        <limit><counter>BRANCH</counter><minimum>0.90</minimum></limit>
                      </limits>
                    </rule>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Changes the judging code in small ways, and counts the changes that make a test fail. -->
    <profile>
      <id>mutation</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <targetClasses>
                <param>steady.ecs.core.rollout.*</param>
                <param>steady.ecs.core.diagnosis.*</param>
                <param>steady.ecs.core.check.*</param>
              </targetClasses>
              <targetTests>
                <param>steady.ecs.core.rollout.*</param>
                <param>steady.ecs.core.diagnosis.*</param>
                <param>steady.ecs.core.check.*</param>
              </targetTests>
              <!-- These two would take most of the time, and compare whole files instead of testing one behaviour. -->
              <excludedTestClasses>
                <param>*.GeneratedRolloutsTest</param>
                <param>*.CausesPageTest</param>
              </excludedTestClasses>
              <mutationThreshold>85</mutationThreshold>
              <threads>2</threads>
              <outputFormats><param>HTML</param><param>CSV</param></outputFormats>
            </configuration>
            <executions>
              <execution>
                <phase>test</phase>
                <goals><goal>mutationCoverage</goal></goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
