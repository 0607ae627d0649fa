import { type FileInfo, fileUrl, type WidgetProps } from 'ninefold/react';
import { type PointerEvent, useRef, useState } from 'react';

const SIZE = { width: 320, height: 110 };
const PAPER = {
  border: '1px solid #888',
  borderRadius: 6,
  background: '#fff',
  touchAction: 'none',
};

export default function Signature(props: WidgetProps<FileInfo>) {
  const { value, field, readOnly, onChange, upload, attributes } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const typing = useRef(0);
  const [earlier] = useState(value);
  const pen = () => canvas.current?.getContext('2d');
  const picture = value && (
    <img src={fileUrl(value)} alt={field.label} style={{ ...PAPER, maxWidth: '100%' }} />
  );
  if (readOnly) return picture;

  /** The form waits for an upload, so this starts it without delay. */
  async function keep() {
    clearTimeout(typing.current);
    typing.current = 0;
    const [, base64 = ''] = canvas.current?.toDataURL().split(',') ?? [];
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    onChange((await upload(new File([bytes], 'signature.png'))) ?? null);
  }

  function draw({ buttons, type, nativeEvent: { offsetX, offsetY } }: PointerEvent) {
    if (type === 'pointerdown') pen()?.beginPath();
    if (buttons) pen()?.lineTo(offsetX, offsetY);
    pen()?.stroke();
  }

  function write(name: string) {
    onChange(null);
    pen()?.reset();
    Object.assign(pen() ?? {}, { font: 'italic 28px serif' });
    pen()?.fillText(name, 16, 66, SIZE.width - 32);
    clearTimeout(typing.current);
    typing.current = name ? window.setTimeout(keep, 400) : 0;
  }

  const isKept = value !== null && value.id === earlier?.id;
  return (
    <div style={{ display: 'grid', gap: 8, width: SIZE.width }}>
      {isKept && picture}
      <canvas
        ref={canvas}
        {...SIZE}
        hidden={isKept}
        style={PAPER}
        onPointerDown={draw}
        onPointerMove={draw}
        onPointerUp={keep}
      />
      <input
        {...attributes}
        className="input"
        placeholder="Sign above, or type your name"
        onChange={({ target }) => write(target.value)}
        onBlur={() => typing.current && keep()}
        onKeyDown={({ key }) => key === 'Enter' && typing.current && keep()}
      />
      <button type="button" className="button" disabled={!value} onClick={() => write('')}>
        Clear the signature
      </button>
    </div>
  );
}
