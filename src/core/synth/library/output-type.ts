/** How an app's objects are divided among files. */
export enum YamlOutputType {
  FILE_PER_APP = 0,
  FILE_PER_CHART = 1,
  FILE_PER_RESOURCE = 2,
  FOLDER_PER_CHART_FILE_PER_RESOURCE = 3,
}
