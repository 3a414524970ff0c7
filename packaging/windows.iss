; Inno Setup's recipe. build_app.py runs it and passes Version.
[Setup]
AppId=imbexplorer
AppName=imbexplorer
AppVersion={#Version}
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
ChangesEnvironment=yes
DefaultDirName={autopf}\imbexplorer
DisableProgramGroupPage=yes
LicenseFile=..\LICENSE
OutputBaseFilename=imbexplorer-{#Version}-setup
OutputDir=..\dist
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
UninstallDisplayIcon={app}\imbexplorer.exe
WizardStyle=modern

[Tasks]
Name: "path"; Description: "Make the imbx command available in new terminals"

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\dist\imbexplorer\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\imbexplorer"; Filename: "{app}\imbexplorer.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.arff\OpenWithProgids"; ValueType: string; ValueName: "imbexplorer.file"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.imbx\OpenWithProgids"; ValueType: string; ValueName: "imbexplorer.file"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.imbm\OpenWithProgids"; ValueType: string; ValueName: "imbexplorer.file"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\imbexplorer.file"; ValueType: string; ValueData: "imbexplorer data, project or model"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\imbexplorer.file\DefaultIcon"; ValueType: string; ValueData: "{app}\imbexplorer.exe,0"
Root: HKA; Subkey: "Software\Classes\imbexplorer.file\shell\open\command"; ValueType: string; ValueData: """{app}\imbexplorer.exe"" ""%1"""

[Run]
Filename: "{app}\imbexplorer.exe"; Description: "Open imbexplorer"; Flags: nowait postinstall skipifsilent

[Code]
// Puts the app's folder on the path once, or takes it off. The other entries stay as they are, unexpanded.
procedure SetOnPath(Wanted: Boolean);
var
  Root, Start: Integer;
  Key, Path, Entry: String;
begin
  Root := HKEY_CURRENT_USER;
  Key := 'Environment';
  if IsAdminInstallMode then
  begin
    Root := HKEY_LOCAL_MACHINE;
    Key := 'SYSTEM\CurrentControlSet\Control\Session Manager\Environment';
  end;
  Path := '';
  if RegValueExists(Root, Key, 'Path') then
    if not RegQueryStringValue(Root, Key, 'Path', Path) then
      Exit;
  Entry := ';' + ExpandConstant('{app}');
  Path := ';' + Path;
  Start := Pos(Uppercase(Entry) + ';', Uppercase(Path) + ';');
  if Wanted = (Start > 0) then
    Exit;
  if not Wanted then
    Delete(Path, Start, Length(Entry))
  else if Path = ';' then
    Path := Entry
  else
    Path := Path + Entry;
  RegWriteExpandStringValue(Root, Key, 'Path', Copy(Path, 2, Length(Path)));
end;

procedure CurStepChanged(Step: TSetupStep);
begin
  if Step = ssPostInstall then
    SetOnPath(WizardIsTaskSelected('path'));
end;

procedure CurUninstallStepChanged(Step: TUninstallStep);
begin
  if Step = usPostUninstall then
    SetOnPath(False);
end;
